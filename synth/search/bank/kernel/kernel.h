/* The bank's innermost loop: apply an expression to a block of operands, hash, insert, look up.
 *
 * Only module*.c touch Python, so everything else can run without the GIL.
 */
#ifndef SYNTH_KERNEL_H
#define SYNTH_KERNEL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One value on one row: a word, a signed integer, 0 or 1, or the address of an interned Text. */
typedef uint64_t Cell;

#define FAILED ((Cell)0x9d3c5e71b84a26f3) /* no value; far outside the packed integers */
#define INTEGER_LIMIT ((int64_t)1 << 62)  /* packed integers are smaller than this in magnitude */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

static inline uint64_t mix(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* memory.c: arrays that grow without copying, on huge pages once they are large. */

void *resized(void *memory, size_t old_bytes, size_t new_bytes); /* new bytes are 0; NULL fails */
void released(void *memory, size_t bytes);

/* texts.c: each distinct text is held once, so texts are equal when their cells are. */

typedef struct Text {
    struct Text *next;
    uint64_t hash;
    uint32_t length;
    uint32_t characters[]; /* code points */
} Text;

typedef struct Slab Slab;

typedef struct {
    _Atomic(Text *) *buckets;
    size_t bucket_count;
    _Atomic(Slab *) slabs;
    atomic_size_t count, bytes;
} Texts;

/* What an operation may use. Each thread has its own. */
typedef struct {
    unsigned width; /* of a word, in bits */
    Cell mask;      /* that many ones */
    size_t rows;
    uint8_t *escaped; /* a flag for each candidate of the chunk */
    Texts *texts;
    char *spare, *spare_end; /* the unused end of this thread's slab */
    size_t new_texts, new_bytes;
} Machine;

#define LONGEST_TEXT 4096

static inline const Text *text_in(Cell cell) { return (const Text *)(uintptr_t)cell; }
Cell interned(Machine *machine, const uint32_t *characters, size_t length); /* FAILED: no memory */
void texts_count_new(Machine *machine);
bool texts_make_room(Texts *texts); /* only while no job runs */
void texts_free(Texts *texts);

/* words.c, integers.c, logic.c, strings.c: operations over arrays of cells. */

#define MOST_OPERANDS 8

typedef void Apply(Machine *machine, Cell *restrict out, const Cell *const *operands, size_t count);

typedef struct {
    const char *name; /* NULL ends a list */
    int arity;
    Apply *apply;
} Operation;

extern const Operation WORD_OPERATIONS[], INTEGER_OPERATIONS[], LOGIC_OPERATIONS[],
    STRING_OPERATIONS[];

/* No cell can hold the value at position i: Python computes this candidate from its meaning. */
static inline Cell escape(Machine *machine, size_t i) {
    machine->escaped[i / machine->rows] = true;
    return FAILED;
}

/* An operation that fails where an operand has. `value` uses machine, i, and the cells a, b, c. */
#define STRICT(name, arity, value)                                                                \
    static void name(Machine *machine, Cell *restrict out, const Cell *const *in, size_t count) { \
        for (size_t i = 0; i < count; i++) {                                                      \
            Cell a = in[0][i], b = in[arity > 1][i], c = in[arity - 1][i];                        \
            out[i] = a == FAILED || b == FAILED || c == FAILED ? FAILED : (Cell)(value);          \
        }                                                                                         \
    }

#define HUGE_PAGE ((size_t)2 << 20)

/* table.c: distinct vectors of cells, in the order in which they came. */

/* A slot is 0, or a hash's top half and then an entry's number plus 1. While a round of a job is
 * under way it may instead hold PENDING and a candidate's position, and so compare as later. */
typedef _Atomic uint64_t Slot;
#define PENDING 0x80000000u

typedef struct {
    size_t rows, count, capacity, origin_capacity;
    Cell *cells;
    uint64_t *origins; /* for each entry, the number of the candidate that made it */
    Slot *slots;
    unsigned slot_bits;
    uint64_t *outgrown; /* the slots from before the table last grew, until they have been moved */
    unsigned outgrown_bits;
} Table;

static inline uint32_t tag_of(const Cell *vector, size_t rows) {
    uint64_t hash = rows & 1 ? mix(vector[rows - 1], 0) : 0;
    for (size_t i = 0; i + 1 < rows; i += 2) hash = mix(hash ^ vector[i], vector[i + 1]);
    return (uint32_t)(hash * 0x9e3779b97f4a7c15 >> 32);
}

static inline size_t home_of(const Table *table, uint32_t tag) {
    return tag >> (32 - table->slot_bits);
}

static inline size_t slot_after(const Table *table, size_t slot) {
    return (slot + 1) & (((size_t)1 << table->slot_bits) - 1);
}

static inline bool same_cells(const Cell *a, const Cell *b, size_t rows) {
    Cell difference = 0;
    for (size_t i = 0; i < rows; i++) difference |= a[i] ^ b[i];
    return !difference;
}

size_t table_bytes(const Table *table, size_t more); /* once there is room for `more` entries */
bool table_make_room(Table *table, size_t more);
/* The same in steps: grow, then move each part of the outgrown slots on any thread, then settle. */
bool table_grow(Table *table, size_t more);
size_t table_parts_to_move(const Table *table);
void table_move_part(Table *table, size_t part);
void table_settle(Table *table);
int64_t table_find(const Table *table, const Cell *vector, uint32_t tag); /* an entry, or -1 */
void table_add(Table *table, const Cell *vector, uint64_t origin);        /* needs room */
void table_free(Table *table);

/* job.c: a run of a block's candidates, which any number of threads may share. */

#define MOST_STEPS 64

/* Values are numbered: the operands first, then the result of each step. */
typedef struct {
    const Operation *operation; /* NULL for a constant */
    Cell constant;
    int inputs[MOST_OPERANDS];
} Step;

typedef struct {
    const Cell *cells;
    size_t count;
} Operand;

typedef struct {
    Step steps[MOST_STEPS];
    Operand operands[MOST_OPERANDS]; /* candidates run through the last one fastest */
    int step_count, operand_count, result;
    bool strict; /* a candidate fails wherever an operand does */
    unsigned width;
    Texts *texts;
    Table *table;
    bool stores;            /* otherwise candidates are compared with the table's first entry */
    uint64_t start, origin; /* the first candidate's position in the block, and its number */
    size_t count;

    uint8_t *escaped; /* a flag for each candidate; one that is looked up and found has it too */

    size_t chunk_size, chunk_count, first_entry, part_count;
    Cell *staged;
    uint32_t *claims;
    atomic_int *kept;
    char apart[64]; /* the counters change all the time, so they get a cache line to themselves */
    atomic_size_t parts_taken, parts_done, chunks_taken, chunks_staged, chunks_done;
} Job;

bool job_prepare(Job *job);
bool job_work(Job *job); /* returns when the whole job is done; false if it had no memory to help */
void job_finish(Job *job);
void job_free(Job *job);

/* evaluate.c */

#define CHUNK_CELLS 1024 /* so that a chunk's values stay in the fastest cache */

/* `scratch` holds a chunk's cells for each operand and step. */
void evaluate(const Job *job, Machine *machine, Cell *scratch, size_t first, size_t count, Cell *out);

#endif
