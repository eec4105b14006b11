/* The type as a sequence, and the module. */
#include "packed.h"

Packed *packed_new(PyObject *text, Py_ssize_t count) {
    Packed *self = PyObject_NewVar(Packed, &PackedType, count);
    if (!self) return NULL;
    self->text = Py_XNewRef(text);
    self->cells = NULL;
    return self;
}

PyObject *packed_finish(Packed *self, int kind, void *buffer, Py_ssize_t length) {
    self->text = PyUnicode_FromKindAndData(kind, buffer, length);
    PyMem_Free(buffer);
    if (!self->text) Py_CLEAR(self);
    return (PyObject *)self;
}

void append_place(PyObject **list, Py_ssize_t place) {
    PyObject *number = PyLong_FromSsize_t(place);
    if (!number || PyList_Append(*list, number)) Py_CLEAR(*list);
    Py_XDECREF(number);
}

static void packed_dealloc(Packed *self) {
    Py_XDECREF(self->text);
    Py_XDECREF(self->cells);
    PyObject_Free(self);
}

static Py_ssize_t packed_length(Packed *self) { return Py_SIZE(self); }

static PyObject *packed_item(Packed *self, Py_ssize_t n) {
    if (n < 0 || n >= Py_SIZE(self)) return PyErr_Format(PyExc_IndexError, "no cell %zd", n);
    if (self->cells) return Py_NewRef(PyList_GET_ITEM(self->cells, n));
    Span span = self->spans[n];
    if (span.length < 0) Py_RETURN_NONE;
    return PyUnicode_Substring(self->text, span.start, span.start + span.length);
}

static PyObject *packed_list(Packed *self, PyObject *unused) {
    PyObject *cells = PyList_New(Py_SIZE(self));
    for (Py_ssize_t n = 0; cells && n < Py_SIZE(self); n++) {
        PyObject *cell = packed_item(self, n);
        if (cell)
            PyList_SET_ITEM(cells, n, cell);
        else
            Py_CLEAR(cells);
    }
    return cells;
}

static PyObject *packed_iter(Packed *self) {
    if (!self->cells && !(self->cells = packed_list(self, NULL))) return NULL;
    return PyObject_GetIter(self->cells);
}

static PyObject *packed_subscript(Packed *self, PyObject *key) {
    if (!PySlice_Check(key)) {
        Py_ssize_t n = PyNumber_AsSsize_t(key, PyExc_IndexError);
        if (n == -1 && PyErr_Occurred()) return NULL;
        return packed_item(self, n < 0 ? n + Py_SIZE(self) : n);
    }
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(key, &start, &stop, &step)) return NULL;
    Py_ssize_t count = PySlice_AdjustIndices(Py_SIZE(self), &start, &stop, step);
    Packed *some = packed_new(self->text, count);
    for (Py_ssize_t n = 0; some && n < Py_SIZE(some); n++)
        some->spans[n] = self->spans[start + n * step];
    return (PyObject *)some;
}

static PyObject *packed_at(Packed *self, PyObject *argument) {
    PyObject *places = PySequence_Fast(argument, "the places must be a sequence");
    if (!places) return NULL;
    Packed *some = packed_new(self->text, PySequence_Fast_GET_SIZE(places));
    for (Py_ssize_t n = 0; some && n < Py_SIZE(some); n++) {
        Py_ssize_t place = PyLong_AsSsize_t(PySequence_Fast_GET_ITEM(places, n));
        if (place >= 0 && place < Py_SIZE(self)) {
            some->spans[n] = self->spans[place];
            continue;
        }
        if (!PyErr_Occurred()) PyErr_Format(PyExc_IndexError, "no cell %zd", place);
        Py_CLEAR(some);
    }
    Py_DECREF(places);
    return (PyObject *)some;
}

static PyObject *packed_reduce(Packed *self, PyObject *unused) {
    return Py_BuildValue("O(N)", &PyList_Type, packed_list(self, NULL));
}

static PyObject *packed_shortest(Packed *self, void *unused) {
    int32_t least = INT32_MAX;
    for (Py_ssize_t n = 0; n < Py_SIZE(self); n++) least = Py_MIN(least, self->spans[n].length);
    return PyLong_FromLong(least);
}

static PyObject *packed_longest(Packed *self, void *unused) {
    int32_t most = 0;
    for (Py_ssize_t n = 0; n < Py_SIZE(self); n++) most = Py_MAX(most, self->spans[n].length);
    return PyLong_FromLong(most);
}

static PyObject *packed_text(Packed *self, void *unused) { return Py_NewRef(self->text); }

#define METHOD(name, flags) {#name, (PyCFunction)packed_##name, flags}

static PyMethodDef methods[] = {
    METHOD(at, METH_O),
    METHOD(sliced, METH_O),
    METHOD(run, METH_VARARGS),
    METHOD(field, METH_VARARGS),
    METHOD(beside, METH_VARARGS),
    METHOD(beyond_ascii, METH_NOARGS),
    METHOD(differing, METH_VARARGS),
    METHOD(digest, METH_VARARGS),
    METHOD(masks, METH_VARARGS),
    METHOD(find_words, METH_VARARGS),
    METHOD(decimals, METH_NOARGS),
    {"__reduce__", (PyCFunction)packed_reduce, METH_NOARGS},
    {NULL},
};

static PyGetSetDef attributes[] = {
    {"shortest", (getter)packed_shortest},
    {"longest", (getter)packed_longest},
    {"text", (getter)packed_text},
    {NULL},
};

PyTypeObject PackedType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "synth.language._packed.Packed",
    .tp_basicsize = sizeof(Packed),
    .tp_itemsize = sizeof(Span),
    .tp_dealloc = (destructor)packed_dealloc,
    .tp_iter = (getiterfunc)packed_iter,
    .tp_as_sequence = &(PySequenceMethods){.sq_length = (lenfunc)packed_length,
                                           .sq_item = (ssizeargfunc)packed_item},
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = (binaryfunc)packed_subscript},
    .tp_methods = methods,
    .tp_getset = attributes,
};

static PyMethodDef functions[] = {
    {"split_grid", split_grid, METH_VARARGS},
    {"split_repeats", split_repeats, METH_VARARGS},
    {"pack", pack, METH_O},
    {"weave", weave, METH_VARARGS},
    {"combine", combine, METH_VARARGS},
    {"write_decimals", write_decimals, METH_VARARGS},
    {NULL},
};

PyMODINIT_FUNC PyInit__packed(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_packed", NULL, -1, functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddType(module, &PackedType)) Py_CLEAR(module);
    return module;
}
