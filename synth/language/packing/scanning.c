/* What a column holds, found without making a string of each cell. */
#include "packed.h"

#define KNOWN_MASKS 256

PyObject *packed_beyond_ascii(Packed *self, PyObject *unused) {
    PyObject *places = PyList_New(0);
    Characters text = characters_of(self->text);
    for (Py_ssize_t n = 0; places && !PyUnicode_IS_ASCII(self->text) && n < Py_SIZE(self); n++) {
        Span cell = self->spans[n];
        Py_UCS4 bits = 0;
        for (int32_t at = 0; at < cell.length; at++) bits |= character(text, cell.start + at);
        if (bits > 127) append_place(&places, n);
    }
    return places;
}

static inline bool are_equal(Characters a, Span in_a, Characters b, Span in_b) {
    if (in_a.length != in_b.length) return false;
    for (int32_t at = 0; at < in_a.length; at++)
        if (character(a, in_a.start + at) != character(b, in_b.start + at)) return false;
    return true;
}

PyObject *packed_differing(Packed *self, PyObject *args) {
    Packed *other;
    if (!PyArg_ParseTuple(args, "O!", &PackedType, &other)) return NULL;
    if (Py_SIZE(other) != Py_SIZE(self)) return PyErr_Format(PyExc_ValueError, "unequal lengths");
    PyObject *places = PyList_New(0);
    Characters own = characters_of(self->text), others = characters_of(other->text);
    for (Py_ssize_t n = 0; places && n < Py_SIZE(self); n++)
        if (!are_equal(own, self->spans[n], others, other->spans[n])) append_place(&places, n);
    return places;
}

/* From one to eight characters as a number, which is the same for any kind of text. */
static inline uint64_t word_at(Characters text, Py_ssize_t length, int32_t start, int count) {
    uint64_t word = 0, excess = 0;
    if (PY_LITTLE_ENDIAN && text.kind == PyUnicode_1BYTE_KIND && start <= length - 8) {
        memcpy(&word, (const char *)text.data + start, 8);
        return word & UINT64_MAX >> (64 - 8 * count);
    }
    for (int n = 0; n < count; n++) {
        Py_UCS4 c = character(text, start + n);
        word |= (uint64_t)(c & 255) << 8 * n;
        excess = mixed(excess, c >> 8);
    }
    return word ^ excess;
}

static inline Py_ALWAYS_INLINE uint64_t digest(const Packed *self, Characters text, uint64_t hash) {
    Py_ssize_t length = PyUnicode_GET_LENGTH(self->text);
    for (const Span *cell = self->spans; cell < self->spans + Py_SIZE(self); cell++) {
        uint64_t own = (uint64_t)(cell->length + 2) * 0xD6E8FEB86659FD93;
        for (int32_t at = 0; at < cell->length; at += 8)
            own = mixed(own, word_at(text, length, cell->start + at, Py_MIN(cell->length - at, 8)));
        hash = mixed(hash, own);
    }
    return hash;
}

PyObject *packed_digest(Packed *self, PyObject *args) {
    unsigned long long hash;
    if (!PyArg_ParseTuple(args, "K", &hash)) return NULL;
    Characters text = characters_of(self->text), narrow = {1, text.data}; /* which is quicker */
    return PyLong_FromUnsignedLongLong(text.kind == 1 ? digest(self, narrow, hash)
                                                      : digest(self, text, hash));
}

/* Gives the length of the mask. */
static int32_t write_mask(Characters text, Span cell, const uint8_t *classes, Py_UCS4 *mask) {
    int32_t length = 0;
    Py_UCS4 last = 0, last_but_one = 0;
    for (int32_t at = 0; at < cell.length; at++) {
        Py_UCS4 c = character(text, cell.start + at);
        c = c < 128 ? classes[c] : c;
        c = c == '0' && is_digit(last) ? '9' : c;
        mask[length] = c;
        length += !((c == 'a') & (last == 'a') & (last_but_one == 'a'));
        last_but_one = last, last = c;
    }
    return length;
}

/* Most cells share a few masks, so the strings made lately are kept by their hashes. */
static inline PyObject *shared_string(PyObject **known, const Py_UCS4 *mask, int32_t length) {
    uint64_t hash = 0;
    for (int32_t at = 0; at < length; at++) hash = hash * 31 + mask[at];
    PyObject **slot = &known[mixed(0, hash) % KNOWN_MASKS];
    Characters text = {PyUnicode_4BYTE_KIND, mask};
    Span whole = {0, length};
    bool is_as_long = *slot && PyUnicode_GET_LENGTH(*slot) == length;
    if (is_as_long && are_equal(characters_of(*slot), whole, text, whole)) return Py_NewRef(*slot);
    return *slot = substring(text, whole);
}

PyObject *packed_masks(Packed *self, PyObject *args) {
    int longest;
    if (!PyArg_ParseTuple(args, "i", &longest)) return NULL;
    uint8_t classes[128];
    for (int c = 0; c < 128; c++)
        classes[c] = Py_ISLOWER(c) ? 'a' : Py_ISUPPER(c) ? 'A' : is_digit(c) && c != '0' ? '9' : c;
    Py_UCS4 *mask = PyMem_New(Py_UCS4, Py_MAX(longest, 1));
    if (!mask) return PyErr_NoMemory();
    PyObject *known[KNOWN_MASKS] = {0}, *masks = PyList_New(Py_SIZE(self));
    Characters text = characters_of(self->text);
    for (Py_ssize_t n = 0; masks && n < Py_SIZE(self); n++) {
        Span cell = self->spans[n];
        PyObject *own = cell.length > Py_MAX(longest, 0)
                            ? substring(text, cell)
                            : shared_string(known, mask, write_mask(text, cell, classes, mask));
        if (own)
            PyList_SET_ITEM(masks, n, own);
        else
            Py_CLEAR(masks);
    }
    PyMem_Free(mask);
    return masks;
}

static inline bool is_letter(Py_UCS4 c) { return (c | 32) - 'a' < 26; }

/* Of a run of letters, whatever their case. */
static inline uint64_t word_hash(Characters text, Span word) {
    uint64_t hash = 0;
    for (int32_t at = 0; at < word.length; at++)
        hash = hash * 31 + (character(text, word.start + at) | 32);
    return mixed(0, hash);
}

typedef struct {
    const Packed *words;
    Characters text;
    size_t size;    /* a power of two */
    int32_t *slots; /* open addressing; each has a word's number and 1, or 0 */
} WordSet;

static inline int32_t word_number(const WordSet *set, Characters text, Span word) {
    for (size_t slot = word_hash(text, word);; slot++) {
        int32_t number = set->slots[slot & (set->size - 1)] - 1, at = 0;
        if (number < 0) return -1;
        Span listed = set->words->spans[number];
        if (listed.length != word.length) continue;
        while (at < word.length &&
               (character(text, word.start + at) | 32) == character(set->text, listed.start + at))
            at++;
        if (at == word.length) return number;
    }
}

PyObject *packed_find_words(Packed *self, PyObject *args) {
    Packed *words;
    if (!PyArg_ParseTuple(args, "O!", &PackedType, &words)) return NULL;
    WordSet set = {words, characters_of(words->text), 1024};
    while (set.size < 8 * (size_t)Py_SIZE(words)) set.size *= 2;
    if (!(set.slots = PyMem_Calloc(set.size, sizeof *set.slots))) return PyErr_NoMemory();
    for (int32_t number = 0; number < Py_SIZE(words); number++) {
        size_t slot = word_hash(set.text, words->spans[number]);
        while (set.slots[slot & (set.size - 1)]) slot++;
        set.slots[slot & (set.size - 1)] = number + 1;
    }
    PyObject *found = PyList_New(0);
    Characters text = characters_of(self->text);
    for (Py_ssize_t n = 0; found && n < Py_SIZE(self); n++) {
        int32_t at = self->spans[n].start, end = at + self->spans[n].length;
        for (; found && at < end; at++) {
            int32_t start = at;
            while (at < end && is_letter(character(text, at))) at++;
            int32_t number = at > start ? word_number(&set, text, (Span){start, at - start}) : -1;
            if (number >= 0) append_place(&found, n);
            if (number >= 0 && found) append_place(&found, number);
        }
    }
    PyMem_Free(set.slots);
    return found;
}
