"""Each operator's kernel expression, on the kernel and with NumPy, against its one-row meaning."""

import random
from functools import partial

import pytest

from synth.language.types import Type
from synth.operators.declaration import Word, describe
from synth.operators.registry import built_in_operators
from synth.search.bank import Backend, Entry, fastest_backend
from synth.search.bank import engine as engine_module
from synth.search.bank.blocks import Block, Form, Listed, rowwise
from synth.search.bank.cells import FAILED
from synth.search.bank.engine import Engine
from synth.search.bank.store import Store
from synth.search.budget import Budget

ROWS = 3
BACKENDS = sorted({Backend.NUMPY, fastest_backend()})
OPERATORS = {name: o for name, o in built_in_operators().items() if o.kernel is not None}


@pytest.fixture(autouse=True)
def numpy_at_once(monkeypatch):
    monkeypatch.setattr(engine_module, "CANDIDATES_BEFORE_NUMPY", 0)


def samples(kind, width, generator):
    top = 1 << width - 1
    if kind is Type.WORD:
        edges = [0, 1, 2, width - 1, width, top - 1, top, 2 * top - 1, FAILED - 1, FAILED ^ 2]
        return [value % (2 * top) for value in edges] + [generator.getrandbits(width)]
    if kind is Type.INT:
        return [0, 1, -1, 2, 3, -7, 12, 2**31, -(2**31) + 1, 2**61, 2**62 - 1, -(2**62) + 1]
    return [True, False] if kind is Type.BOOL else ["", "a", "ab", "b a", "é𝄞", "12", "-3", "aab"]


def packable(kind):
    return Type.INT if kind in (None, Type.NUMBER, Type.ANY) else kind


def check(operator, backend, width):
    generator = random.Random(width)
    engine = Engine(backend, ROWS, width, Budget(jobs=1))
    slots, result = list(map(packable, operator.takes)), packable(operator.returns)
    fast = engine.fast_form(operator, slots, result)
    if fast is None:
        assert backend is Backend.NUMPY, "the kernel cannot run what the operator declares"
        return
    segments = []
    for kind in slots:
        values = samples(kind, width, generator)
        vectors = [(value,) * ROWS for value in values]
        vectors += [tuple(generator.choices([*values, None], k=ROWS)) for _ in range(6)]
        segments.append(Listed(Entry(0, vector, vector) for vector in vectors))
    meaning = partial(operator.meaning, width=width) if operator.sized else operator.meaning
    apply = rowwise(meaning, operator.strict)
    block = Block(Form(tuple, apply, fast, operator.strict), segments)
    assert engine.runner(block, result) or backend is Backend.NUMPY

    store, wanted = Store(engine, result), set(apply(list(block.all_operands())))
    list(store.fill([block]))
    kept = [segment[i] for segment in store.levels[0] for i in range(len(segment))]
    assert len(kept) == len(wanted)
    assert {entry.values for entry in kept} == wanted
    for values in generator.sample(sorted(wanted, key=repr), 2):
        goal = Store(engine, result)
        list(goal.fill([Block(Form(tuple, lambda _, values=values: [values]), ())]))
        equals = {block.program(o) for o in block.all_operands() if apply([o]) == [values]}
        assert set(filter(None, goal.meet(block))) == equals


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", OPERATORS)
def test_an_expression_computes_the_meaning(name, backend):
    operator = OPERATORS[name]
    for width in (1, 12, 64) if Type.WORD in operator.takes else (32,):
        check(operator, backend, width)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_strict_compound_fails_with_the_branch_not_taken(backend):
    def choose(test: Word, then: Word, otherwise: Word) -> Word:
        return then if test == 1 else otherwise

    expression = ("if_else", ("equal", 0, ("const", 1)), 1, 2)
    check(describe("choose", choose, kernel=expression), backend, 16)
