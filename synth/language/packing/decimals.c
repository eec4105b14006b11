/* Fixed-point numbers: a column of 64-bit integers, each a count of the same power of ten.
   Whatever does not fit is UNKNOWN, and so is all that is computed from it. */
#include "packed.h"

#define UNKNOWN INT64_MIN
#define MOST_DIGITS 18
#define MOST_PLACES 40

static PyObject *new_units(Py_ssize_t count, int64_t **units) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, count * sizeof **units);
    *units = bytes ? (int64_t *)PyBytes_AS_STRING(bytes) : NULL;
    return bytes;
}

static inline int64_t product(int64_t a, int64_t b) {
    int64_t result;
    return __builtin_mul_overflow(a, b, &result) ? UNKNOWN : result;
}

/* Digits, with perhaps a minus sign and a point. */
static inline int64_t read_decimal(Characters text, Span cell, uint8_t *places) {
    int32_t at = cell.start, end = at + cell.length, point = end - 1, points = 0;
    bool is_negative = at < end && character(text, at) == '-';
    int32_t length = cell.length - is_negative;
    *places = 0;
    if (length < 1 || length > MOST_DIGITS) return UNKNOWN;
    int64_t units = 0;
    for (at += is_negative; at < end; at++) {
        Py_UCS4 c = character(text, at);
        if (is_digit(c))
            units = 10 * units + (c - '0');
        else if (c == '.' && !points++ && length > 1)
            point = at;
        else
            return UNKNOWN;
    }
    *places = end - 1 - point;
    return is_negative ? -units : units;
}

PyObject *packed_decimals(Packed *self, PyObject *unused) {
    uint8_t *places = PyMem_Malloc(Py_SIZE(self) + 1), most = 0;
    if (!places) return PyErr_NoMemory();
    int64_t *units;
    PyObject *bytes = new_units(Py_SIZE(self), &units);
    Characters text = characters_of(self->text);
    for (Py_ssize_t n = 0; bytes && n < Py_SIZE(self); n++) {
        units[n] = read_decimal(text, self->spans[n], &places[n]);
        most = Py_MAX(most, places[n]);
    }
    for (Py_ssize_t n = 0; bytes && n < Py_SIZE(self); n++)
        for (int place = places[n]; place < most; place++) units[n] = product(units[n], 10);
    PyMem_Free(places);
    return Py_BuildValue("Ni", bytes, most);
}

/* In the order of `Step` in operators/fixed_point.py. */
enum { ADD, SUBTRACT, MULTIPLY, MINIMUM, MAXIMUM, FLOOR, CEILING, DOWN, HALF_UP, HALF_EVEN };

static inline int64_t rounded_quotient(int mode, int64_t a, int64_t b) {
    if (!b) return UNKNOWN;
    int64_t whole = a / b, left = llabs(a % b), lacking = llabs(b) - left;
    int sign = (a < 0) == (b < 0) ? 1 : -1;
    bool is_away = mode == FLOOR       ? left && sign < 0
                   : mode == CEILING   ? left && sign > 0
                   : mode == HALF_UP   ? left >= lacking
                   : mode == HALF_EVEN ? left > lacking || (left == lacking && whole % 2)
                                       : false;
    return whole + sign * is_away;
}

static inline int64_t combined(int step, int64_t a, int64_t b) {
    int64_t result;
    if (a == UNKNOWN || b == UNKNOWN) return UNKNOWN;
    switch (step) {
    case ADD: return __builtin_add_overflow(a, b, &result) ? UNKNOWN : result;
    case SUBTRACT: return __builtin_sub_overflow(a, b, &result) ? UNKNOWN : result;
    case MULTIPLY: return product(a, b);
    case MINIMUM: return Py_MIN(a, b);
    case MAXIMUM: return Py_MAX(a, b);
    default: return rounded_quotient(step, a, b);
    }
}

PyObject *combine(PyObject *module, PyObject *args) {
    int step;
    const int64_t *left, *right;
    Py_ssize_t size, other_size;
    if (!PyArg_ParseTuple(args, "iy#y#", &step, &left, &size, &right, &other_size)) return NULL;
    if (size != other_size) return PyErr_Format(PyExc_ValueError, "unequal lengths");
    int64_t *units;
    Py_ssize_t count = size / sizeof *units;
    PyObject *bytes = new_units(count, &units);
    for (Py_ssize_t n = 0; bytes && n < count; n++) units[n] = combined(step, left[n], right[n]);
    return bytes;
}

/* Backwards from `end`. Gives where it starts. */
static inline char *write_decimal(int64_t units, int places, int fewest, char *end) {
    uint64_t rest = llabs(units);
    for (; places > fewest && rest % 10 == 0; places--) rest /= 10;
    for (int place = places; place < fewest; place++) *--end = '0';
    for (int place = 0; place < places; place++, rest /= 10) *--end = '0' + rest % 10;
    if (places || fewest) *--end = '.';
    do *--end = '0' + rest % 10;
    while (rest /= 10);
    if (units < 0) *--end = '-';
    return end;
}

PyObject *write_decimals(PyObject *module, PyObject *args) {
    const int64_t *units;
    Py_ssize_t size;
    int places, fewest;
    if (!PyArg_ParseTuple(args, "y#ii", &units, &size, &places, &fewest)) return NULL;
    Py_ssize_t count = size / sizeof *units;
    if (Py_MIN(places, fewest) < 0 || Py_MAX(places, fewest) > MOST_PLACES)
        return PyErr_Format(PyExc_OverflowError, "too many places");
    Py_ssize_t room = count * (MOST_DIGITS + 4 + Py_MAX(places, fewest));
    if (room > INT32_MAX) return PyErr_Format(PyExc_OverflowError, "too long to pack");
    char *buffer = PyMem_Malloc(room + 1);
    if (!buffer) return PyErr_NoMemory();
    Packed *self = packed_new(NULL, count);
    char *start = buffer + room;
    for (Py_ssize_t n = count - 1; self && n >= 0; n--) {
        char *end = start;
        if (units[n] != UNKNOWN) start = write_decimal(units[n], places, fewest, end);
        self->spans[n] = start < end ? (Span){start - buffer, end - start} : NO_CELL;
    }
    if (!self) return PyMem_Free(buffer), NULL;
    Py_ssize_t unused = start - buffer;
    for (Py_ssize_t n = 0; n < count; n++)
        if (self->spans[n].length >= 0) self->spans[n].start -= unused;
    memmove(buffer, start, room - unused);
    return packed_finish(self, PyUnicode_1BYTE_KIND, buffer, room - unused);
}
