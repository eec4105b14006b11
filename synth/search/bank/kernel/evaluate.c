/* The values of a chunk of candidates: each step of the expression runs over all their cells. */
#include <string.h>

#include "kernel.h"

/* One operand's vectors for `count` candidates; it moves on after every `stride` of them. */
VECTORISED static const Cell *gathered(const Operand *operand, uint64_t stride, uint64_t position,
                                       size_t count, size_t rows, Cell *scratch) {
    size_t index = position / stride % operand->count;
    if (stride == 1 && index + count <= operand->count) return operand->cells + index * rows;
    uint64_t repeats = stride - position % stride;
    for (Cell *restrict out = scratch; count--; out += rows) {
        const Cell *restrict vector = operand->cells + index * rows;
        if (rows == 8) memcpy(out, vector, 8 * sizeof(Cell)); /* the usual size, copied inline */
        else for (size_t row = 0; row < rows; row++) out[row] = vector[row];
        if (--repeats == 0) {
            repeats = stride;
            index = index + 1 == operand->count ? 0 : index + 1;
        }
    }
    return scratch;
}

void evaluate(const Job *job, Machine *machine, Cell *scratch, size_t first, size_t count, Cell *out) {
    size_t rows = machine->rows, cells = count * rows, room = job->chunk_size * rows;
    const Cell *values[MOST_OPERANDS + MOST_STEPS], *inputs[MOST_OPERANDS];
    uint64_t stride = 1, position = job->start + first;
    machine->escaped = job->escaped + first;
    for (int n = job->operand_count; n--; stride *= job->operands[n].count)
        values[n] = gathered(&job->operands[n], stride, position, count, rows, scratch + n * room);

    for (int s = 0; s < job->step_count; s++) {
        const Step *step = &job->steps[s];
        int n = job->operand_count + s;
        Cell *result = n == job->result ? out : scratch + n * room;
        if (step->operation) {
            for (int i = 0; i < step->operation->arity; i++) inputs[i] = values[step->inputs[i]];
            step->operation->apply(machine, result, inputs, cells);
        } else {
            for (size_t i = 0; i < cells; i++) result[i] = step->constant;
        }
        values[n] = result;
    }
    if (values[job->result] != out) memcpy(out, values[job->result], cells * sizeof(Cell));

    for (int n = 0; job->strict && n < job->operand_count; n++)
        for (size_t i = 0; i < cells; i++)
            if (values[n][i] == FAILED) out[i] = FAILED;
}
