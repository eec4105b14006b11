/* Columns with a new text: from a list of cells, or from other columns side by side. */
#include "packed.h"

static inline void copy(void *buffer, int kind, Py_ssize_t at, Characters text, Span span) {
    if (kind == text.kind) {
        const char *first = (const char *)text.data + (size_t)span.start * kind;
        memcpy((char *)buffer + at * kind, first, (size_t)span.length * kind);
        return;
    }
    for (int32_t n = 0; n < span.length; n++)
        PyUnicode_WRITE(kind, buffer, at + n, character(text, span.start + n));
}

/* A column with room for its text; or NULL, with an error. */
static Packed *with_room(Py_ssize_t count, Py_ssize_t length, int kind, void **buffer) {
    if (length > INT32_MAX) return (Packed *)PyErr_Format(PyExc_OverflowError, "too long to pack");
    Packed *self = packed_new(NULL, count);
    if (!self || (*buffer = PyMem_Malloc(length * kind + 1))) return self;
    Py_DECREF(self);
    return (Packed *)PyErr_NoMemory();
}

static PyObject *pack_items(PyObject **cells, Py_ssize_t count) {
    Py_ssize_t length = 0, at = 0;
    int kind = PyUnicode_1BYTE_KIND;
    for (Py_ssize_t n = 0; n < count; n++) {
        if (cells[n] == Py_None) continue;
        if (!PyUnicode_Check(cells[n])) Py_RETURN_NONE;
        length += PyUnicode_GET_LENGTH(cells[n]);
        kind = Py_MAX(kind, (int)PyUnicode_KIND(cells[n]));
    }
    if (length > INT32_MAX) Py_RETURN_NONE;
    void *buffer;
    Packed *self = with_room(count, length, kind, &buffer);
    if (!self) return NULL;
    for (Py_ssize_t n = 0; n < count; n++) {
        self->spans[n] = NO_CELL;
        if (cells[n] == Py_None) continue;
        Span whole = {0, PyUnicode_GET_LENGTH(cells[n])};
        copy(buffer, kind, at, characters_of(cells[n]), whole);
        self->spans[n] = (Span){at, whole.length};
        at += whole.length;
    }
    return packed_finish(self, kind, buffer, length);
}

PyObject *pack(PyObject *module, PyObject *argument) {
    if (Py_IS_TYPE(argument, &PackedType)) return Py_NewRef(argument);
    PyObject *cells = PySequence_Fast(argument, "the cells must be a sequence");
    if (!cells) return NULL;
    PyObject *packed = pack_items(PySequence_Fast_ITEMS(cells), PySequence_Fast_GET_SIZE(cells));
    Py_DECREF(cells);
    return packed;
}

typedef struct {
    Characters text;
    const Span *spans; /* NULL for a text that is the same on every row */
    Span whole;
} Strand;

static inline Span span_of(const Strand *strand, Py_ssize_t row) {
    return strand->spans ? strand->spans[row] : strand->whole;
}

static bool read_strand(PyObject *part, Py_ssize_t count, Strand *strand) {
    if (Py_IS_TYPE(part, &PackedType) && Py_SIZE(part) == count)
        *strand = (Strand){characters_of(((Packed *)part)->text), ((Packed *)part)->spans};
    else if (PyUnicode_Check(part) && PyUnicode_GET_LENGTH(part) <= INT32_MAX)
        *strand = (Strand){characters_of(part), NULL, {0, PyUnicode_GET_LENGTH(part)}};
    else
        return PyErr_Format(PyExc_TypeError, "each part must be a text, or %zd packed", count);
    return true;
}

static PyObject *weave_strands(const Strand *strands, Py_ssize_t width, Py_ssize_t count) {
    Py_ssize_t room = 0, at = 0;
    int kind = PyUnicode_1BYTE_KIND;
    for (const Strand *strand = strands; strand < strands + width; strand++) {
        kind = Py_MAX(kind, strand->text.kind);
        for (Py_ssize_t row = 0; row < count; row++) room += Py_MAX(span_of(strand, row).length, 0);
    }
    void *buffer;
    Packed *self = with_room(count, room, kind, &buffer);
    if (!self) return NULL;
    for (Py_ssize_t row = 0; row < count; row++) {
        Py_ssize_t start = at, n = 0;
        for (Span span; n < width && (span = span_of(&strands[n], row)).length >= 0; n++) {
            copy(buffer, kind, at, strands[n].text, span);
            at += span.length;
        }
        self->spans[row] = n == width ? (Span){start, at - start} : NO_CELL;
        at = n == width ? at : start;
    }
    return packed_finish(self, kind, buffer, at);
}

PyObject *weave(PyObject *module, PyObject *args) {
    PyObject *parts;
    Py_ssize_t count, n = 0;
    if (!PyArg_ParseTuple(args, "O!n", &PyList_Type, &parts, &count)) return NULL;
    if (count < 0) return PyErr_Format(PyExc_ValueError, "the count is negative");
    Py_ssize_t width = PyList_GET_SIZE(parts);
    Strand *strands = PyMem_New(Strand, width + 1);
    if (!strands) return PyErr_NoMemory();
    while (n < width && read_strand(PyList_GET_ITEM(parts, n), count, &strands[n])) n++;
    PyObject *woven = n == width ? weave_strands(strands, width, count) : NULL;
    PyMem_Free(strands);
    return woven;
}
