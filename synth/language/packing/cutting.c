/* A part of each cell. It is a shorter span of the same text, so nothing is copied. */
#include "packed.h"

typedef struct {
    Py_ssize_t start, stop, nth;
    const char *members; /* a flag for each ASCII character */
    int mark, is_after;
} Rule;

typedef Span Cut(Characters text, Span cell, const Rule *rule);

static inline PyObject *cut_each(Packed *self, Cut cut, const Rule *rule) {
    Characters text = characters_of(self->text);
    Packed *parts = packed_new(self->text, Py_SIZE(self));
    for (Py_ssize_t n = 0; parts && n < Py_SIZE(self); n++)
        parts->spans[n] = self->spans[n].length < 0 ? NO_CELL : cut(text, self->spans[n], rule);
    return (PyObject *)parts;
}

/* A walk through a cell: forwards, or backwards for an `nth` that counts from the end. */
typedef struct {
    int32_t at, end, step;
    Py_ssize_t skips;
} Walk;

static inline Walk walk_through(Span cell, Py_ssize_t nth) {
    int32_t end = cell.start + cell.length;
    return nth < 0 ? (Walk){end - 1, cell.start - 1, -1, ~nth} : (Walk){cell.start, end, 1, nth};
}

static inline Span walked(Walk walk, int32_t from) {
    return walk.step > 0 ? (Span){from, walk.at - from} : (Span){walk.at + 1, from - walk.at};
}

static inline Span slice(Characters text, Span cell, const Rule *rule) {
    Py_ssize_t start = rule->start, stop = rule->stop;
    Py_ssize_t length = PySlice_AdjustIndices(cell.length, &start, &stop, 1);
    return (Span){cell.start + start, length};
}

static inline bool is_member(const Rule *rule, Py_UCS4 c) { return c < 128 && rule->members[c]; }

static inline Span run(Characters text, Span cell, const Rule *rule) {
    for (Walk w = walk_through(cell, rule->nth);; w.skips--) {
        while (w.at != w.end && !is_member(rule, character(text, w.at))) w.at += w.step;
        if (w.at == w.end) return NO_CELL;
        int32_t from = w.at;
        while (w.at != w.end && is_member(rule, character(text, w.at))) w.at += w.step;
        if (!w.skips) return walked(w, from);
    }
}

static inline Span field(Characters text, Span cell, const Rule *rule) {
    for (Walk w = walk_through(cell, rule->nth);; w.skips--, w.at += w.step) {
        int32_t from = w.at;
        while (w.at != w.end && character(text, w.at) != (Py_UCS4)rule->mark) w.at += w.step;
        if (!w.skips) return walked(w, from);
        if (w.at == w.end) return NO_CELL;
    }
}

static inline Span beside(Characters text, Span cell, const Rule *rule) {
    for (Walk w = walk_through(cell, rule->nth); w.at != w.end; w.at += w.step) {
        if (character(text, w.at) != (Py_UCS4)rule->mark || w.skips--) continue;
        int32_t before = w.at - cell.start;
        if (rule->is_after) return (Span){w.at + 1, cell.length - before - 1};
        return (Span){cell.start, before};
    }
    return NO_CELL;
}

PyObject *packed_sliced(Packed *self, PyObject *bounds) {
    Rule rule;
    Py_ssize_t step;
    if (!PySlice_Check(bounds)) return PyErr_Format(PyExc_TypeError, "a slice is needed");
    if (PySlice_Unpack(bounds, &rule.start, &rule.stop, &step)) return NULL;
    if (step != 1) return PyErr_Format(PyExc_ValueError, "the step must be 1");
    return cut_each(self, slice, &rule);
}

PyObject *packed_run(Packed *self, PyObject *args) {
    Rule rule;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#n", &rule.members, &size, &rule.nth)) return NULL;
    if (size != 128) return PyErr_Format(PyExc_ValueError, "128 flags are needed");
    return cut_each(self, run, &rule);
}

PyObject *packed_field(Packed *self, PyObject *args) {
    Rule rule;
    if (!PyArg_ParseTuple(args, "Cn", &rule.mark, &rule.nth)) return NULL;
    return cut_each(self, field, &rule);
}

PyObject *packed_beside(Packed *self, PyObject *args) {
    Rule rule;
    if (!PyArg_ParseTuple(args, "Cnp", &rule.mark, &rule.nth, &rule.is_after)) return NULL;
    return cut_each(self, beside, &rule);
}
