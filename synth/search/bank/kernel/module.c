/* The kernel's types as Python sees them; _kernel.pyi describes each. */
#include "module.h"

/* Table */

static size_t vector_bytes(const Table *table) { return table->rows * sizeof(Cell); }

static PyObject *Table_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Py_ssize_t rows;
    if (!PyArg_ParseTuple(args, "n", &rows)) return NULL;
    if (rows < 1) return misuse("a table needs a row");
    TableObject *self = (TableObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->table.rows = rows;
    if (table_make_room(&self->table, 1)) return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void Table_dealloc(TableObject *self) {
    table_free(&self->table);
    Py_TYPE(self)->tp_free(self);
}

static Py_ssize_t Table_length(TableObject *self) { return self->table.count; }

static PyObject *Table_bytes_with(TableObject *self, PyObject *argument) {
    size_t more = PyLong_AsSize_t(argument);
    return PyErr_Occurred() ? NULL : PyLong_FromSize_t(table_bytes(&self->table, more));
}

static PyObject *Table_add(TableObject *self, PyObject *args) {
    const char *cells, *origins;
    Py_ssize_t cell_bytes, origin_bytes;
    if (!PyArg_ParseTuple(args, "y#y#", &cells, &cell_bytes, &origins, &origin_bytes)) return NULL;
    Table *table = &self->table;
    size_t count = origin_bytes / sizeof(uint64_t);
    if ((size_t)cell_bytes != count * vector_bytes(table)) return misuse("not a vector for each origin");
    if (!table_make_room(table, count)) return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++)
        table_add(table, (const Cell *)cells + i * table->rows, ((const uint64_t *)origins)[i]);
    Py_RETURN_NONE;
}

static PyObject *Table_find(TableObject *self, PyObject *args) {
    const char *cells;
    Py_ssize_t bytes;
    if (!PyArg_ParseTuple(args, "y#", &cells, &bytes)) return NULL;
    const Table *table = &self->table;
    if (bytes % vector_bytes(table)) return misuse("not whole vectors");
    if (!table_make_room(&self->table, 0)) return PyErr_NoMemory(); /* a job may have failed midway */
    PyObject *hits = PyList_New(0);
    for (size_t i = 0; hits && i < bytes / vector_bytes(table); i++) {
        const Cell *vector = (const Cell *)cells + i * table->rows;
        long long entry = table_find(table, vector, tag_of(vector, table->rows));
        if (entry >= 0 && !append_new(hits, Py_BuildValue("nL", i, entry))) Py_CLEAR(hits);
    }
    return hits;
}

static PyObject *Table_read(TableObject *self, PyObject *args) {
    size_t start, stop;
    if (!PyArg_ParseTuple(args, "nn", &start, &stop)) return NULL;
    const Table *table = &self->table;
    if (start > stop || stop > table->count) return misuse("no such entries");
    const char *cells = (const char *)(table->cells + start * table->rows);
    return PyBytes_FromStringAndSize(cells, (stop - start) * vector_bytes(table));
}

static PyObject *Table_origin(TableObject *self, PyObject *argument) {
    size_t entry = PyLong_AsSize_t(argument);
    if (entry >= self->table.count) return misuse("no such entry");
    return PyLong_FromUnsignedLongLong(self->table.origins[entry]);
}

/* Whether any row matches. */
static bool fill_bitset(uint8_t *bitset, const Cell *vector, const Cell *goal, Cell care, size_t rows) {
    uint8_t any = 0;
    for (size_t first = 0; first < rows; first += 8) {
        uint8_t bits = 0;
        for (size_t row = first; row < first + 8 && row < rows; row++)
            bits |= (vector[row] != FAILED && (vector[row] & care) == goal[row]) << (row - first);
        any |= bitset[first / 8] = bits;
    }
    return any;
}

static PyObject *Table_matches(TableObject *self, PyObject *args) {
    size_t start, stop, goal_bytes;
    const char *goal;
    unsigned long long care;
    if (!PyArg_ParseTuple(args, "nny#K", &start, &stop, &goal, &goal_bytes, &care)) return NULL;
    const Table *table = &self->table;
    if (stop > table->count || goal_bytes != vector_bytes(table)) return misuse("no such entries");
    Table distinct = {.rows = (table->rows + 63) / 64};
    Cell *bitset = PyMem_Calloc(distinct.rows, sizeof(Cell));
    bool has_room = bitset;
    for (size_t i = start; has_room && i < stop; i++) {
        const Cell *vector = table->cells + i * table->rows;
        if (fill_bitset((uint8_t *)bitset, vector, (const Cell *)goal, care, table->rows))
            if ((has_room = table_make_room(&distinct, 1))) table_add(&distinct, bitset, i);
    }
    PyObject *matches = has_room ? PyList_New(distinct.count) : PyErr_NoMemory();
    for (size_t i = 0; matches && i < distinct.count; i++) {
        const Cell *bits = distinct.cells + i * distinct.rows;
        PyObject *match = Py_BuildValue("y#K", bits, vector_bytes(&distinct), distinct.origins[i]);
        if (match) PyList_SET_ITEM(matches, i, match);
        else Py_CLEAR(matches);
    }
    PyMem_Free(bitset);
    table_free(&distinct);
    return matches;
}

PyTypeObject TableType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_kernel.Table",
    .tp_basicsize = sizeof(TableObject),
    .tp_new = Table_new,
    .tp_dealloc = (destructor)Table_dealloc,
    .tp_as_sequence = &(PySequenceMethods){.sq_length = (lenfunc)Table_length},
    .tp_methods = (PyMethodDef[]){
        METHOD("bytes_with", Table_bytes_with, METH_O),
        METHOD("add", Table_add, METH_VARARGS),
        METHOD("find", Table_find, METH_VARARGS),
        METHOD("read", Table_read, METH_VARARGS),
        METHOD("origin", Table_origin, METH_O),
        METHOD("matches", Table_matches, METH_VARARGS),
        {NULL},
    },
};

/* Texts */

typedef struct {
    PyObject_HEAD Texts texts;
    Machine machine;
} TextsObject;

static void Texts_dealloc(TextsObject *self) {
    texts_free(&self->texts);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *Texts_cell(TextsObject *self, PyObject *text) {
    if (!PyUnicode_Check(text)) return misuse("not a text");
    Py_UCS4 *characters = PyUnicode_AsUCS4Copy(text);
    if (!characters) return NULL;
    self->machine.texts = &self->texts;
    size_t length = PyUnicode_GET_LENGTH(text);
    Cell cell = texts_make_room(&self->texts) ? interned(&self->machine, characters, length) : FAILED;
    texts_count_new(&self->machine);
    PyMem_Free(characters);
    return cell == FAILED ? PyErr_NoMemory() : PyLong_FromUnsignedLongLong(cell);
}

static PyObject *Texts_text(TextsObject *self, PyObject *cell) {
    const Text *text = text_in(PyLong_AsUnsignedLongLong(cell));
    if (PyErr_Occurred()) return NULL;
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text->characters, text->length);
}

static PyObject *Texts_bytes(TextsObject *self, PyObject *unused) {
    return PyLong_FromSize_t(self->texts.bytes);
}

static PyTypeObject TextsType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_kernel.Texts",
    .tp_basicsize = sizeof(TextsObject),
    .tp_new = PyType_GenericNew,
    .tp_dealloc = (destructor)Texts_dealloc,
    .tp_methods = (PyMethodDef[]){
        METHOD("cell", Texts_cell, METH_O),
        METHOD("text", Texts_text, METH_O),
        METHOD("bytes", Texts_bytes, METH_NOARGS),
        {NULL},
    },
};

/* Job */

typedef struct {
    PyObject_HEAD Job job;
    PyObject *arguments; /* keeps alive the tables and bytes that the job points into */
} JobObject;

static const Operation *operation_named(const char *name) {
    const Operation *lists[] = {WORD_OPERATIONS, INTEGER_OPERATIONS, LOGIC_OPERATIONS, STRING_OPERATIONS};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const Operation *operation = lists[i]; operation->name; operation++)
            if (!strcmp(operation->name, name)) return operation;
    return NULL;
}

static bool read_step(Step *step, PyObject *item, int known_values) {
    const char *name;
    PyObject *inputs;
    if (!PyArg_ParseTuple(item, "sO!", &name, &PyTuple_Type, &inputs)) return false;
    if (!strcmp(name, "const")) return PyArg_ParseTuple(inputs, "K", &step->constant);
    step->operation = operation_named(name);
    if (!step->operation || step->operation->arity != PyTuple_GET_SIZE(inputs))
        return misuse("no such operation");
    for (int i = 0; i < step->operation->arity; i++) {
        step->inputs[i] = PyLong_AsLong(PyTuple_GET_ITEM(inputs, i));
        if (step->inputs[i] < 0 || step->inputs[i] >= known_values) return misuse("no such value");
    }
    return true;
}

bool read_operand(Operand *operand, PyObject *item, size_t rows) {
    PyObject *source;
    size_t start, stop, held = 0;
    if (!PyArg_ParseTuple(item, "Onn", &source, &start, &stop)) return false;
    if (PyBytes_Check(source)) {
        operand->cells = (const Cell *)PyBytes_AS_STRING(source);
        held = PyBytes_GET_SIZE(source) / sizeof(Cell) / rows;
    } else if (Py_IS_TYPE(source, &TableType) && ((TableObject *)source)->table.rows == rows) {
        operand->cells = ((TableObject *)source)->table.cells;
        held = ((TableObject *)source)->table.count;
    }
    if (start >= stop || stop > held) return misuse("no such operands");
    operand->cells += start * rows;
    operand->count = stop - start;
    return true;
}

static bool read_job(Job *job, PyObject *args) {
    PyObject *steps, *operands, *origin;
    TableObject *table;
    TextsObject *texts;
    int strict;
    if (!PyArg_ParseTuple(args, "O!ipIO!O!KnO!O", &PyTuple_Type, &steps, &job->result, &strict,
                          &job->width, &TextsType, &texts, &PyTuple_Type, &operands, &job->start,
                          &job->count, &TableType, &table, &origin))
        return false;
    job->strict = strict;
    job->texts = &texts->texts;
    job->table = &table->table;
    job->step_count = PyTuple_GET_SIZE(steps);
    job->operand_count = PyTuple_GET_SIZE(operands);
    job->stores = origin != Py_None;
    if (job->stores && !PyArg_Parse(origin, "K", &job->origin)) return false;
    if (job->step_count > MOST_STEPS || job->operand_count > MOST_OPERANDS || !job->count ||
        (unsigned)job->result >= (unsigned)(job->operand_count + job->step_count) || job->width - 1 > 63)
        return misuse("the job is out of range");
    /* Room comes first: making it may move the operands. */
    if (!table_grow(job->table, job->stores ? job->count : 0) || !texts_make_room(job->texts) ||
        !job_prepare(job))
        return PyErr_NoMemory();
    for (int i = 0; i < job->step_count; i++)
        if (!read_step(&job->steps[i], PyTuple_GET_ITEM(steps, i), job->operand_count + i)) return false;
    for (int i = 0; i < job->operand_count; i++)
        if (!read_operand(&job->operands[i], PyTuple_GET_ITEM(operands, i), job->table->rows)) return false;
    return true;
}

static PyObject *Job_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    JobObject *self = (JobObject *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->arguments = Py_NewRef(args);
    if (!read_job(&self->job, args)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void Job_dealloc(JobObject *self) {
    job_free(&self->job);
    Py_DECREF(self->arguments);
    Py_TYPE(self)->tp_free(self);
}

static bool work_without_gil(Job *job) {
    PyThreadState *state = PyEval_SaveThread();
    bool worked = job_work(job);
    PyEval_RestoreThread(state);
    return worked;
}

static PyObject *Job_help(JobObject *self, PyObject *unused) {
    work_without_gil(&self->job);
    Py_RETURN_NONE;
}

static PyObject *Job_run(JobObject *self, PyObject *unused) {
    Job *job = &self->job;
    if (!work_without_gil(job)) return PyErr_NoMemory();
    job_finish(job);
    PyObject *left = PyList_New(0);
    const uint8_t *end = job->escaped + job->count;
    for (const uint8_t *flag = job->escaped; left && (flag = memchr(flag, true, end - flag)); flag++)
        if (!append_new(left, PyLong_FromUnsignedLongLong(job->start + (flag - job->escaped)))) Py_CLEAR(left);
    return left;
}

static PyTypeObject JobType = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "_kernel.Job",
    .tp_basicsize = sizeof(JobObject),
    .tp_new = Job_new,
    .tp_dealloc = (destructor)Job_dealloc,
    .tp_methods = (PyMethodDef[]){
        METHOD("help", Job_help, METH_NOARGS),
        METHOD("run", Job_run, METH_NOARGS),
        {NULL},
    },
};

PyMODINIT_FUNC PyInit__kernel(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &TableType) || PyModule_AddType(module, &TextsType) ||
                   PyModule_AddType(module, &JobType) || PyModule_AddType(module, &IndexType) ||
                   PyModule_AddFunctions(module, DESCENT_FUNCTIONS)))
        Py_CLEAR(module);
    return module;
}
