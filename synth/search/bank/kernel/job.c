/* Threads take chunks of candidates in turn, and the table ends as if one thread had done them all.
 *
 * Storing goes in rounds. First each candidate claims a slot, displacing any later one with the
 * same values. When the whole round has, each chunk knows where its entries go, and writes them.
 */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define ROUND_CHUNKS 64
#define NO_CLAIM UINT32_MAX
#define SPINS_BEFORE_YIELDING 4096

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t size_of_chunk(const Job *job, size_t chunk) {
    return smaller(job->chunk_size, job->count - chunk * job->chunk_size);
}

static size_t place_in_round(const Job *job, size_t chunk) {
    return chunk % ROUND_CHUNKS * job->chunk_size;
}

static void wait_for(atomic_size_t *counter, size_t target) {
    for (unsigned spins = 0; *counter < target; spins++)
        if (spins > SPINS_BEFORE_YIELDING) sched_yield();
}

/* Hash a chunk, and start fetching its slots and then the entries that it may repeat. */
static inline void fetch_ahead(const Table *table, const Cell *vectors, size_t count, size_t rows,
                               uint32_t *tags) {
    for (size_t i = 0; i < count; i++) {
        tags[i] = tag_of(vectors + i * rows, rows);
        __builtin_prefetch(&table->slots[home_of(table, tags[i])]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t home = home_of(table, tags[i]);
        uint64_t first = table->slots[home], second = table->slots[slot_after(table, home)];
        uint64_t held = first >> 32 == tags[i] ? first : second;
        bool is_entry = (held >> 32 == tags[i]) & !(held & PENDING);
        __builtin_prefetch(table->cells + (is_entry ? (uint32_t)held - 1 : 0) * rows);
    }
}

/* The slot that the candidate at this place in the round now holds, or NO_CLAIM for a repeat. */
static inline uint32_t claim(Job *job, size_t round_start, uint32_t place, uint32_t tag, size_t rows) {
    const Table *table = job->table;
    const Cell *vector = job->staged + place * rows;
    uint64_t mine = (uint64_t)tag << 32 | PENDING | place;
    for (size_t slot = home_of(table, tag);; slot = slot_after(table, slot)) {
        uint64_t held = table->slots[slot];
        if (!held && atomic_compare_exchange_strong(&table->slots[slot], &held, mine)) return slot;
        if (held >> 32 != tag) continue;
        size_t other = held & (PENDING - 1);
        const Cell *cells = held & PENDING ? job->staged + other * rows : table->cells + (other - 1) * rows;
        if (!same_cells(cells, vector, rows)) continue;
        while (held > mine) {
            if (atomic_compare_exchange_strong(&table->slots[slot], &held, mine)) {
                job->kept[round_start + (held & (PENDING - 1)) / job->chunk_size]--;
                return slot;
            }
        }
        return NO_CLAIM;
    }
}

static inline __attribute__((always_inline)) void claim_all(Job *job, size_t chunk, size_t rows) {
    size_t count = size_of_chunk(job, chunk), place = place_in_round(job, chunk);
    const uint8_t *escaped = job->escaped + chunk * job->chunk_size;
    uint32_t tags[CHUNK_CELLS], *claims = job->claims + place;
    int kept = 0;
    fetch_ahead(job->table, job->staged + place * rows, count, rows, tags);
    for (size_t i = 0; i < count; i++) {
        size_t round_start = chunk - chunk % ROUND_CHUNKS;
        claims[i] = escaped[i] ? NO_CLAIM : claim(job, round_start, place + i, tags[i], rows);
        kept += claims[i] != NO_CLAIM;
    }
    job->kept[chunk] += kept;
}

VECTORISED static void stage(Job *job, Machine *machine, Cell *scratch, size_t chunk) {
    Cell *vectors = job->staged + place_in_round(job, chunk) * machine->rows;
    evaluate(job, machine, scratch, chunk * job->chunk_size, size_of_chunk(job, chunk), vectors);
    if (machine->rows == 8) claim_all(job, chunk, 8); /* the usual size, with its loops unrolled */
    else claim_all(job, chunk, machine->rows);
    job->chunks_staged++;
}

VECTORISED static void commit(Job *job, size_t chunk, size_t entry) {
    Table *table = job->table;
    size_t rows = table->rows, place = place_in_round(job, chunk), count = size_of_chunk(job, chunk);
    size_t claimants[CHUNK_CELLS], claimant_count = 0;
    for (size_t i = 0; i < count; i++) {
        claimants[claimant_count] = i;
        claimant_count += job->claims[place + i] != NO_CLAIM;
    }
    for (size_t n = 0; n < claimant_count; n++) {
        size_t i = claimants[n];
        Slot *slot = &table->slots[job->claims[place + i]];
        uint64_t held = *slot;
        if ((uint32_t)held != (PENDING | (place + i))) continue;
        memcpy(table->cells + entry * rows, job->staged + (place + i) * rows, rows * sizeof(Cell));
        table->origins[entry++] = job->origin + chunk * job->chunk_size + i;
        atomic_store_explicit(slot, held >> 32 << 32 | entry, memory_order_relaxed);
    }
}

static void store_chunks(Job *job, Machine *machine, Cell *scratch) {
    size_t counted = 0, entry = job->first_entry, chunk = job->chunks_taken++;
    while (chunk < job->chunk_count) {
        size_t round_start = chunk - chunk % ROUND_CHUNKS, own[ROUND_CHUNKS], own_count = 0;
        size_t round_end = smaller(round_start + ROUND_CHUNKS, job->chunk_count);
        wait_for(&job->chunks_done, round_start);
        for (; chunk < round_end; chunk = job->chunks_taken++)
            stage(job, machine, scratch, own[own_count++] = chunk);
        wait_for(&job->chunks_staged, round_end);
        for (size_t n = 0; n < own_count; n++) {
            while (counted < own[n]) entry += job->kept[counted++];
            commit(job, own[n], entry);
        }
        texts_count_new(machine);
        job->chunks_done += own_count;
    }
}

VECTORISED static void look_up_chunks(Job *job, Machine *machine, Cell *scratch) {
    size_t rows = machine->rows;
    Cell *vectors = scratch + (job->operand_count + job->step_count) * job->chunk_size * rows;
    const Cell *goal = job->table->cells;
    for (size_t chunk; (chunk = job->chunks_taken++) < job->chunk_count; job->chunks_done++) {
        size_t first = chunk * job->chunk_size, count = size_of_chunk(job, chunk);
        evaluate(job, machine, scratch, first, count, vectors);
        for (size_t i = 0; job->table->count && i < count; i++)
            job->escaped[first + i] |= vectors[i * rows] == *goal && same_cells(vectors + i * rows, goal, rows);
        texts_count_new(machine);
    }
}

bool job_prepare(Job *job) {
    size_t rows = job->table->rows;
    job->chunk_size = smaller(job->count, rows < CHUNK_CELLS ? CHUNK_CELLS / rows : 1);
    job->chunk_count = (job->count + job->chunk_size - 1) / job->chunk_size;
    job->first_entry = job->table->count;
    job->part_count = table_parts_to_move(job->table);
    job->escaped = calloc(job->count, 1);
    if (!job->stores) return job->escaped;
    size_t round = smaller(job->chunk_count, ROUND_CHUNKS) * job->chunk_size;
    job->staged = malloc(round * rows * sizeof(Cell));
    job->claims = malloc(round * sizeof *job->claims);
    job->kept = calloc(job->chunk_count, sizeof *job->kept);
    return job->escaped && job->staged && job->claims && job->kept;
}

/* Besides moving the slots, touch the pages that new entries may go to. Threads that first met a
 * huge page while writing side by side would each wait for it to be cleared. */
static void ready_table(Job *job) {
    Table *table = job->table;
    size_t page_cells = HUGE_PAGE / sizeof(Cell);
    size_t first_page = (job->first_entry * table->rows + page_cells - 1) / page_cells;
    size_t end_page = ((job->first_entry + job->count) * table->rows + page_cells - 1) / page_cells;
    size_t parts = job->part_count + (job->stores ? end_page - first_page : 0);
    for (size_t part; (part = job->parts_taken++) < parts; job->parts_done++) {
        if (part < job->part_count) table_move_part(table, part);
        else table->cells[(first_page + part - job->part_count) * page_cells] = 0;
    }
    wait_for(&job->parts_done, parts);
}

bool job_work(Job *job) {
    Machine machine = {.width = job->width, .rows = job->table->rows, .texts = job->texts};
    machine.mask = ~(Cell)0 >> (64 - job->width);
    size_t values = job->operand_count + job->step_count + 1;
    Cell *scratch = malloc(values * job->chunk_size * machine.rows * sizeof(Cell));
    if (!scratch) return false;
    ready_table(job);
    (job->stores ? store_chunks : look_up_chunks)(job, &machine, scratch);
    free(scratch);
    wait_for(&job->chunks_done, job->chunk_count);
    return true;
}

void job_finish(Job *job) {
    table_settle(job->table);
    if (!job->stores) return;
    job->table->count = job->first_entry;
    for (size_t chunk = 0; chunk < job->chunk_count; chunk++) job->table->count += job->kept[chunk];
}

void job_free(Job *job) {
    free(job->escaped);
    free(job->staged);
    free(job->claims);
    free(job->kept);
}
