/* A column of cells as spans of one text. _packed.pyi describes all that Python sees. */
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t start, length;
} Span;

#define NO_CELL ((Span){0, -1}) /* None */

typedef struct {
    PyObject_VAR_HEAD PyObject *text;
    PyObject *cells; /* a list of them all, once that has been asked for */
    Span spans[];
} Packed;

typedef struct {
    int kind;
    const void *data;
} Characters;

static inline Characters characters_of(PyObject *text) {
    return (Characters){PyUnicode_KIND(text), PyUnicode_DATA(text)};
}

static inline Py_UCS4 character(Characters text, Py_ssize_t at) {
    return PyUnicode_READ(text.kind, text.data, at);
}

static inline PyObject *substring(Characters text, Span span) {
    const char *first = (const char *)text.data + (size_t)span.start * text.kind;
    return PyUnicode_FromKindAndData(text.kind, first, span.length);
}

static inline bool is_digit(Py_UCS4 c) { return c - '0' < 10; }

static inline uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

extern PyTypeObject PackedType;

/* Its spans are left for the caller to set, and so is its text if that is NULL. */
Packed *packed_new(PyObject *text, Py_ssize_t count);
/* Gives it a copy of these characters as its text, and frees them. */
PyObject *packed_finish(Packed *self, int kind, void *buffer, Py_ssize_t length);
/* On failure, clears the list. */
void append_place(PyObject **list, Py_ssize_t place);

typedef PyObject *Method(Packed *self, PyObject *args);
Method packed_sliced, packed_run, packed_field, packed_beside;             /* cutting.c */
Method packed_beyond_ascii, packed_differing, packed_digest, packed_masks; /* scanning.c */
Method packed_find_words, packed_decimals;

typedef PyObject *Function(PyObject *module, PyObject *args);
Function split_grid, split_repeats; /* splitting.c */
Function pack, weave;               /* joining.c */
Function combine, write_decimals;   /* decimals.c */
