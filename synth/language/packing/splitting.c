/* Text into columns. For delimited text, first the places of all marks and then the cells between
   them; for repeats of a template, the gaps between its literals. */
#include "packed.h"

typedef struct {
    Characters text;
    Py_UCS4 delimiter;
    const int32_t *next; /* the place of the next mark; the last is a line feed */
    int32_t start;       /* of the next cell */
} Splitter;

/* Without a branch on the text, which no CPU could predict. Gives the number of lines. */
static Py_ssize_t find_marks(Characters text, int32_t length, int delimiter, int32_t *places) {
    uint8_t is_mark[256] = {['\n'] = 1, ['\r'] = 1, ['"'] = 1};
    is_mark[delimiter] = 1;
    int32_t lines = 0;
    for (int32_t at = 0; at < length; at++) {
        *places = at;
        places += is_mark[Py_MIN(character(text, at), 255)];
    }
    for (int32_t at = 0; at < length; at++) lines += character(text, at) == '\n';
    return lines;
}

/* Gives the mark that ends the cell; or 0 where a quoted one is not just what its quotes hold. */
static inline Py_ALWAYS_INLINE Py_UCS4 next_cell(Splitter *s, Span *cell) {
    int32_t end = *s->next++;
    Py_UCS4 mark = character(s->text, end);
    if (mark == '"' && end == s->start) {
        do mark = character(s->text, end = *s->next++);
        while (mark == s->delimiter);
        if (mark != '"' || *s->next != end + 1) return 0;
        *cell = (Span){s->start + 1, end - s->start - 1};
        mark = character(s->text, end = *s->next++);
    } else {
        while (mark == '"') mark = character(s->text, end = *s->next++);
        *cell = (Span){s->start, end - s->start};
    }
    s->start = end + 1;
    return mark;
}

/* The last of the columns gets the whole lines. */
static inline Py_ALWAYS_INLINE bool split_rows(Splitter s, Packed **columns, int width, int longest,
                                               bool has_returns) {
    for (Py_ssize_t row = 0; row < Py_SIZE(columns[0]); row++) {
        int32_t first = s.start, most = 0;
        for (int slot = 0; slot < width; slot++) {
            Span *cell = &columns[slot]->spans[row];
            Py_UCS4 wanted = slot < width - 1 ? s.delimiter : has_returns ? '\r' : '\n';
            if (next_cell(&s, cell) != wanted) return false;
            most = Py_MAX(most, cell->length);
        }
        if (!most || most > longest) return false;
        columns[width]->spans[row] = (Span){first, s.start - 1 - first};
        if (has_returns && (*s.next++ != s.start || character(s.text, s.start++) != '\n'))
            return false;
    }
    return true;
}

static PyObject *new_columns(PyObject *text, Py_ssize_t width, Py_ssize_t rows) {
    PyObject *columns = PyList_New(width);
    for (Py_ssize_t slot = 0; columns && slot < width; slot++) {
        Packed *column = packed_new(text, rows);
        if (column)
            PyList_SET_ITEM(columns, slot, (PyObject *)column);
        else
            Py_CLEAR(columns);
    }
    return columns;
}

PyObject *split_grid(PyObject *module, PyObject *args) {
    PyObject *whole;
    int delimiter, width, longest;
    if (!PyArg_ParseTuple(args, "UCii", &whole, &delimiter, &width, &longest)) return NULL;
    Characters text = characters_of(whole);
    Py_ssize_t length = PyUnicode_GET_LENGTH(whole);
    bool is_usual = delimiter > 0 && delimiter < 128 && !strchr("\r\n\"", delimiter);
    if (!is_usual || width < 1 || length < 2 || length > INT32_MAX) Py_RETURN_NONE;
    if (character(text, length - 1) != '\n') Py_RETURN_NONE;
    int32_t *places = PyMem_New(int32_t, length);
    if (!places) return PyErr_NoMemory();
    Py_ssize_t rows = find_marks(text, length, delimiter, places);
    bool may_fit = rows <= length / width;
    PyObject *columns = may_fit ? new_columns(whole, width + 1, rows) : Py_NewRef(Py_None);
    if (columns && may_fit) {
        Packed **each = (Packed **)PySequence_Fast_ITEMS(columns);
        bool has_returns = character(text, length - 2) == '\r';
        Splitter any = {text, delimiter, places}, narrow = {{1, text.data}, delimiter, places};
        if (!(text.kind == 1 ? split_rows(narrow, each, width, longest, has_returns) /* quicker */
                             : split_rows(any, each, width, longest, has_returns)))
            Py_SETREF(columns, Py_NewRef(Py_None));
    }
    PyMem_Free(places);
    return columns;
}

/* Moves past the literal if the text has it there. */
static bool passes(Characters text, int32_t *at, int32_t length, Characters own, Span literal) {
    if (literal.length > length - *at) return false;
    for (int32_t n = 0; n < literal.length; n++)
        if (character(text, (*at)++) != character(own, literal.start + n)) return false;
    return true;
}

/* Gives the number of repeats, or -1. `gaps` has room for as many as the text can hold. */
static Py_ssize_t find_gaps(PyObject *whole, const Packed *literals, const char *banned,
                            Span *gaps) {
    Characters text = characters_of(whole), own = characters_of(literals->text);
    int32_t at = 0, length = PyUnicode_GET_LENGTH(whole);
    Py_ssize_t repeats = 0;
    for (; at < length; repeats++) {
        if (!passes(text, &at, length, own, literals->spans[0])) return -1;
        for (Py_ssize_t n = 1; n < Py_SIZE(literals); n++) {
            Py_UCS4 c, closing = character(own, literals->spans[n].start);
            int32_t start = at;
            for (; at < length && (c = character(text, at)) != closing; at++)
                if (c < 128 && banned[c]) return -1;
            *gaps++ = (Span){start, at - start};
            if (!passes(text, &at, length, own, literals->spans[n])) return -1;
        }
    }
    return repeats;
}

PyObject *split_repeats(PyObject *module, PyObject *args) {
    PyObject *whole;
    Packed *literals;
    const char *banned;
    Py_ssize_t size, shortest = 0;
    if (!PyArg_ParseTuple(args, "UO!y#", &whole, &PackedType, &literals, &banned, &size))
        return NULL;
    if (size != 128) return PyErr_Format(PyExc_ValueError, "128 flags are needed");
    Py_ssize_t width = Py_SIZE(literals) - 1, length = PyUnicode_GET_LENGTH(whole);
    for (Py_ssize_t n = 0; n <= width; n++) {
        if (literals->spans[n].length < 1) Py_RETURN_NONE;
        shortest += literals->spans[n].length;
    }
    if (width < 1 || length > INT32_MAX) Py_RETURN_NONE;
    Span *gaps = PyMem_New(Span, (length / shortest + 1) * width);
    if (!gaps) return PyErr_NoMemory();
    Py_ssize_t rows = find_gaps(whole, literals, banned, gaps);
    PyObject *columns = rows < 0 ? Py_NewRef(Py_None) : new_columns(whole, width, rows);
    for (Py_ssize_t slot = 0; columns && rows > 0 && slot < width; slot++)
        for (Py_ssize_t row = 0; row < rows; row++)
            ((Packed *)PyList_GET_ITEM(columns, slot))->spans[row] = gaps[row * width + slot];
    PyMem_Free(gaps);
    return columns;
}
