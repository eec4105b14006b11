import re
import threading
import time
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import pytest
from support import pose
from toy_grammars import write_grammar

import synth
from synth.operators.columnwise import over_columns
from synth.operators.declaration import describe
from synth.operators.guard import Guard, Record
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.operators.trials import recognition


def grammar_of(tmp_path, column, **signatures):
    """One sort `e`. Each operator is given as its slots."""
    arguments = {name: slots.replace(" ", ' "," ') for name, slots in signatures.items()}
    calls = (f'"{name}" "(" {slots} ")" -> {name}' for name, slots in arguments.items())
    alternatives = "\n | ".join([f"{column} // weight 2", *calls])
    return write_grammar(
        tmp_path,
        f'?start: e\n?e: {alternatives}\nDIGIT: /[1-5]/\n{column}: /[xy]/\n%ignore " "\n'
        + '?body: "it" -> item\n | DIGIT\n' * ("body" in alternatives),
    )


NUMBERS = [("13", "40", "1"), ("7", "88", "2"), ("61", "5", "3"), ("22", "22", "4")]
TEXTS = [("ab c", "Def", "1"), ("Gh-i", "jk", "2"), ("lmno", "p q", "3")]
LISTS = [("[3, 1, 2]", "[5, 5, 4]", "[1]"), ("[9, 7, 8, 6]", "[2, 0, 4, 4]", "[2]")]
ROWS = {"INT_COLUMN": NUMBERS, "TEXT_COLUMN": TEXTS, "LIST_COLUMN": LISTS}


def studied(tmp_path, column, slots, function, name="f"):
    path = grammar_of(tmp_path, column, **{name: slots})
    rows = [(*row[:2], row[0]) for row in ROWS[column]]
    semantics = pose(path, "xy", rows, operators={name: function}).semantics
    return next(operator for operator in semantics.operators.values() if operator.guard)


def each(function: Callable, items: tuple) -> list:
    return [function(item) for item in items]


@pytest.mark.parametrize(
    ("column", "slots", "function", "role"),
    [
        ("TEXT_COLUMN", "e e", lambda a, b: a + b, Role.CONCATENATION),
        ("TEXT_COLUMN", "e e", lambda a, b: f"<{b}, {a}>", Role.REARRANGEMENT),
        ("LIST_COLUMN", "e e", lambda a, b: a[:1] + b + a[1:], Role.REARRANGEMENT),
        ("LIST_COLUMN", "e e", lambda a, b: sorted({*a, *b}), Role.JOIN),
        ("LIST_COLUMN", "DIGIT e", lambda n, items: items[:n], Role.SELECTION),
        ("LIST_COLUMN", "body e", each, Role.ITEMWISE),
        ("INT_COLUMN", "e e", lambda a, b: b - a, Role.DIFFERENCE),
    ],
)
def test_roles_are_found_by_trial(tmp_path, column, slots, function, role):
    assert role in studied(tmp_path, column, slots, function).roles


@pytest.mark.parametrize(
    ("column", "slots", "function", "arguments"),
    [
        ("INT_COLUMN", "e e", lambda a, b: (a + b) % 97, (90, 30)),
        ("INT_COLUMN", "e e", lambda a, b: a * b % 101, (90, 30)),
        ("INT_COLUMN", "e", lambda a: 3 * a + 1, (1000,)),
        ("INT_COLUMN", "e DIGIT", lambda a, n: (a << n | a >> 8 - n) & 255, (200, 3)),
        ("LIST_COLUMN", "e DIGIT", lambda items, n: [item + n for item in items], ((1, 50), 4)),
    ],
)
def test_inverses_are_found_by_trial(tmp_path, column, slots, function, arguments):
    operator = studied(tmp_path, column, slots, function)
    assert operator.inverse(0, operator.meaning(*arguments), *arguments[1:]) == arguments[0]


def test_overriding_a_built_in_drops_what_was_known_of_it(tmp_path):
    operator = studied(tmp_path, "INT_COLUMN", "e e", lambda a, b: a * a % (b + 3), name="add")
    assert operator.name != "add"
    assert not (operator.roles or operator.inverse or operator.kernel or operator.commutative)


def test_a_built_in_that_is_slow_on_the_trials_does_not_hold_them_up(tmp_path, monkeypatch):
    def stuck(a: int, b: int) -> int:
        return spin(1)

    built_ins = {"stuck": describe("stuck", stuck), **recognition.built_in_operators()}
    monkeypatch.setattr(recognition, "built_in_operators", lambda: built_ins)
    monkeypatch.setattr(recognition, "PATIENCE", 0.1)
    assert Role.SUM in studied(tmp_path, "INT_COLUMN", "e e", lambda a, b: a + b).roles


def test_a_declaration_stands_and_leaves_the_function_as_it_was(tmp_path):
    @synth.operator(role="join", commutative=True)
    def plus(a, b):
        return a + b

    operator = studied(tmp_path, "INT_COLUMN", "e e", plus)
    assert (operator.roles, operator.commutative, plus(1, 2)) == ((Role.JOIN,), True, 3)


def test_a_bad_declaration_is_refused(tmp_path):
    with pytest.raises(synth.InputError, match="unknown role 'glue'"):
        synth.operator(role="glue")
    for declared, message in [
        ({"role": "conditional"}, "cannot be"),
        ({"witnesses": [None]}, "2 wit"),
    ]:
        with pytest.raises(synth.InputError, match=f"line 4.*{message}"):
            studied(tmp_path, "INT_COLUMN", "e e", synth.operator(**declared)(lambda a, b: a))


def test_an_annotation_says_how_a_plain_column_is_read(tmp_path):
    def tag(code: str) -> str:
        return f"<{code}>"

    path = grammar_of(tmp_path, "COLUMN", tag="e")
    model = synth.learn(
        [("007", "<007>"), ("1.50", "<1.50>")], grammar=path, operators={"tag": tag}
    )
    assert model("010") == "<010>"


def test_a_wrong_annotation_of_the_result_does_no_harm(tmp_path):
    def size(items: tuple) -> str:
        return len(items)

    path = write_grammar(tmp_path, '?start: "n" COLUMN -> size\nCOLUMN: /x/')
    assert synth.learn([([1], 1), ([4, 4], 2)], grammar=path, operators={"size": size})([]) == 0


def test_named_tuples_and_dicts_are_values():
    class Point(NamedTuple):
        x: float
        y: list

    point = Guard(lambda: Point(0.5, [1]), (), Record("f")).call()
    table = Guard(lambda: {"a": [1]}, (), Record("f")).call()
    assert (point.y, {table: 1}[table], table["a"]) == ((1,), 1, (1,))


@pytest.mark.parametrize(
    ("function", "floats"),
    [
        (lambda a, b: a // b, ()),
        (lambda a, b: a / b if a != 3 else float("nan"), (0, 1)),
        (lambda a, b: ((a, [b]), 0.5) if a == 3 else ((a, (b,)), 1), ()),
        (lambda a, b: [a, {b}], ()),
        (lambda a, b: Fraction(a, b) if a else [a], ()),
        (lambda a, b: next(n for n in range(a) if n > b), ()),
        (lambda a, b: a if a < 2 else len(b), ()),
        (lambda a, b: bytearray(a) if b else "x" * a, ()),
    ],
)
def test_a_batch_of_calls_gives_what_each_call_does(function, floats):
    guard, pairs = Guard(function, floats, Record("f")), [(a, b) for a in range(5) for b in (2, 0)]
    wanted = [attempt(guard.call, *pair) for pair in pairs]
    apply = over_columns(guard.call, strict=True)
    assert repr(apply(list(zip(*pairs, strict=True)))) == repr(tuple(wanted))
    assert repr(apply(list(zip((None, 1), *pairs, strict=True)))) == repr((None, *wanted))


def test_a_function_that_mixes_in_floats_is_given_floats():
    guard = Guard(lambda point: (point[0] * 0.5, point[1]), (), Record("f"))
    point, halved = (Decimal(3), Decimal("0.1")), (Decimal("1.5"), Decimal("0.1"))
    assert guard.call(point) == halved
    assert guard.calls([[point] * 2]) == [halved] * 2


def test_a_hang_in_a_batch_costs_only_its_row_and_ends_the_batches():
    guard = Guard(spin, (), Record("spin", patience=0.02, has_answered=True))
    assert over_columns(guard.call, strict=True)([[2, 4, 1, 6]]) == (1, 2, None, 3)
    assert guard.record.is_slow


def spin(number):
    while number % 2:
        pass
    return number // 2


@pytest.mark.parametrize(
    ("slots", "function", "complaint"),
    [
        ("e", spin, "did not return from f("),
        ("e", lambda n: time.sleep(1000) if n == 13 else n + 9, "did not return from f(13)"),
        ("e e", lambda a, b: a**b, "Your operator f"),
        ("e e", lambda a, b: "x" * a * b, "Your operator f"),
    ],
    ids=["loop", "sleep", "power", "repeat"],
)
def test_an_operator_that_hangs_or_explodes_costs_only_its_candidates(
    tmp_path, slots, function, complaint
):
    path = grammar_of(tmp_path, "INT_COLUMN", f=slots, add="e e", multiply="e e")
    rows = [(x, y, x * y + x * x) for x, y in [(13, 4), (6, 9), (8, 3), (21, 2)]]
    with pytest.warns(synth.SynthWarning, match=re.escape(complaint)):
        model = synth.learn(rows, grammar=path, operators={"f": function}, timeout=5, jobs=1)
    assert model(10, 10) == 200


def test_a_hang_is_ended_outside_the_main_thread_too():
    guard, errors = Guard(spin, (), Record("spin", patience=0.01)), []

    def run():
        with pytest.raises(TimeoutError) as error:
            guard.call(1)
        errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(30)
    assert errors
    assert guard.call(4) == 2
