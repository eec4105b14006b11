"""Conditionals, comparisons, tables and the tests of rules. Texts are compared by EXACT."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from synth.export.excel.builder import FAILURE, Excel
from synth.export.excel.conversions import alike, cleaned, passed_on, value_of
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.rewriting import squeeze
from synth.export.excel.operands import Noise, Number, Operand, Test, Text, Value
from synth.export.operands import Constant, Fixed, Kind, Listed, MismatchError
from synth.language.types import MISSING


def either(code: str, values: Sequence[Value]) -> Value:
    """A step that gives one of these values, with the traits that they share."""
    places = [value.places for value in values]
    written = {value.written for value in values}
    return Value(
        values[0].kind,
        code,
        places=None if None in places else max(filter(None, places), default=0),
        written=written.pop() if len(written) == 1 else None,
        noise=max(value.noise for value in values),
        is_endless=any(value.is_endless for value in values),
    )


def first_holding(xl: Excel, branches: Sequence[tuple[str, str]], otherwise: str | None) -> str:
    """IF or IFS. With no `otherwise`, it fails where no test holds."""
    arguments = [code for branch in branches for code in branch]
    if len(branches) <= 1:
        last = otherwise or FAILURE
        return xl.call("IF", [*arguments, last], "choice") if branches else xl.let(last)
    can_fail = otherwise is None or xl.can_fail(",".join([*arguments, otherwise]))
    step = xl.call("IFS", [*arguments, *(["TRUE", otherwise] if otherwise else [])], "choice")
    return step if can_fail else xl.trusted(step)


@form()
def if_else(xl: Excel, test: Test, then: Operand, otherwise: Operand) -> Value:
    values = alike(xl, then, otherwise)
    first, last = map(passed_on, values)
    chain = [xl.holds(test), first]
    if inner := xl.arguments_of("IF", last):
        *chain[2:], last = inner
    elif (inner := xl.arguments_of("IFS", last)) and inner[-2] == "TRUE":
        *chain[2:], _, last = inner
    branches = list(zip(chain[::2], chain[1::2], strict=True))
    return either(first_holding(xl, branches, last), values)


@form()
def or_else(xl: Excel, first: Operand, second: Operand) -> Value:
    values = alike(xl, first, second)
    return either(xl.or_else(*map(passed_on, values)), values)


def looked_up(xl: Excel, key: object, table: Sequence[tuple[str, str]]) -> Text:
    """XLOOKUP and SWITCH would take capitals and small letters for the same."""
    keys, values = (xl.array(column) for column in zip(*table, strict=True))
    if keys and values and len(table) > 2:
        return xl.text(f"INDEX({values},MATCH(TRUE,EXACT({key},{keys}),0))", "entry")
    branches = [(f"EXACT({key},{xl.literal(old)})", xl.literal(new)) for old, new in table]
    return xl.text(first_holding(xl, branches, None))


@form()
def lookup(xl: Excel, key: Text, table: Fixed[tuple[tuple[str, str], ...]]) -> Text:
    if not all(isinstance(text, str) for entry in table for text in entry):
        raise MismatchError("a table that is not of texts")
    return looked_up(xl, key, table)


# Tests


def _held(xl: Excel, code: str) -> Test:
    return xl.test(xl.holds(xl.test(code)))


@form()
def is_true(xl: Excel, flag: Test) -> Test:
    return xl.test(xl.holds(flag))


@form()
def not_(xl: Excel, test: Test) -> Test:
    return xl.test(f"NOT({xl.holds(test)})")


def _connected(xl: Excel, function: str, tests: Sequence[Test]) -> Test:
    codes = list(map(xl.holds, tests))
    flat = [part for code in codes for part in xl.arguments_of(function, code) or [code]]
    return xl.test(xl.call(function, flat, "test") if flat else "TRUE")


@form()
def and_(xl: Excel, left: Test, right: Test) -> Test:
    return _connected(xl, "AND", (left, right))


@form()
def or_(xl: Excel, left: Test, right: Test) -> Test:
    return _connected(xl, "OR", (left, right))


def compared(xl: Excel, left: Operand, sign: str, right: Operand) -> Test:
    """False where either is missing."""
    a, b = alike(xl, left, right)
    if a.kind is Kind.NUMBER:
        return _held(xl, sign.join(cleaned(xl, n, Noise.CANCELLED).code for n in (a, b)))
    if sign != "=":
        raise MismatchError(a.kind.value)
    return _held(xl, f"{a}={b}" if a.kind is Kind.BOOL or b.code == '""' else f"EXACT({a},{b})")


def _declare_comparison(name: str, sign: str) -> None:
    @form(name)
    def comparison(xl: Excel, left: Operand, right: Operand) -> Test:
        return compared(xl, left, sign, right)


SIGNS = {"equal": "=", "less": "<", "at_most": "<=", "greater": ">", "at_least": ">="}
for _name, _sign in SIGNS.items():
    _declare_comparison(_name, _sign)


@form()
def unequal(xl: Excel, left: Operand, right: Operand) -> Test:
    return not_(xl, compared(xl, left, "=", right))


@form()
def within(xl: Excel, low: Number, number: Number, high: Number) -> Test:
    number = cleaned(xl, number, Noise.CANCELLED)
    return _held(xl, f"AND({low}<={number},{number}<={high})")


@form()
def reaches(xl: Excel, number: Number, point: Fixed[tuple[int, int]]) -> Test:
    return _held(xl, f"{number}*{point[1]}>={point[0]}")


@form()
def is_blank(xl: Excel, text: Text) -> Test:
    return xl.test(f'{squeeze(xl, text)}=""')


def _is_among(xl: Excel, value: Value, members: Sequence[Any]) -> str:
    array = xl.array(members)
    listed = [array] if array else list(map(xl.constant, members))
    test = "EXACT({},{})" if value.kind is Kind.TEXT else "{}={}"
    return xl.call("OR", [test.format(value, member) for member in listed], "test")


@form()
def is_missing(xl: Excel, cell: Text) -> Test:
    return xl.test(_is_among(xl, squeeze(xl, cell), sorted(MISSING)))


@form()
def is_present(xl: Excel, cell: Text) -> Test:
    return xl.test(f"NOT({is_missing(xl, cell)})")


@form()
def member_of(xl: Excel, value: Operand, members: Fixed[tuple[Any, ...]]) -> Test:
    if not members:
        return xl.test("FALSE")
    return _held(xl, _is_among(xl, alike(xl, value, *map(Constant, members))[0], members))


@form()
def not_member_of(xl: Excel, value: Operand, members: Fixed[tuple[Any, ...]]) -> Test:
    return not_(xl, member_of(xl, value, members))


# Bands


def _declare_bands(name: str, sign: str) -> None:
    @form(name)
    def band(
        xl: Excel, number: Number, bands: Fixed[tuple[tuple[Decimal, str], ...]], last: Text
    ) -> Text:
        number = cleaned(xl, number, Noise.CANCELLED)
        branches = [(f"{number}{sign}{xl.constant(cut)}", xl.literal(c)) for cut, c in bands]
        return xl.text(first_holding(xl, branches, last.code))


_declare_bands("band_below", "<")
_declare_bands("band_up_to", "<=")

# Lists that are written out in the program


@form()
def singleton(xl: Excel, item: Operand) -> Listed:
    return Listed((item,))


@form()
def prepend(xl: Excel, item: Operand, items: Listed) -> Listed:
    return Listed((item, *items.items))


@form()
def all_equal(xl: Excel, cells: Listed, text: Text) -> Test:
    same = (f"EXACT({value_of(xl, cell, Kind.TEXT)},{text})" for cell in cells.items)
    return _connected(xl, "AND", [xl.test(xl.or_else(code, "TRUE")) for code in same])


@form()
def count_true(xl: Excel, tests: Listed) -> Number:
    counts = (f"N({xl.holds(value_of(xl, test, Kind.BOOL))})" for test in tests.items)
    return xl.number(xl.let("+".join(counts) or "0", "count", sure=True), places=0)


@form()
def all_hold(xl: Excel, tests: Listed) -> Test:
    codes = (xl.or_else(value_of(xl, test, Kind.BOOL).code, "TRUE") for test in tests.items)
    return _connected(xl, "AND", list(map(xl.test, codes)))


@form("table_entry", "last_entry", "more_weights", "last_weight", "fixed_date")
def constant(xl: Excel) -> Operand:
    """These are computed while exporting, so the form is reached only where that cannot be."""
    raise MismatchError("an argument that differs from row to row")


@form()
def award(xl: Excel, points: Number, test: Test) -> Number:
    return replace(points, code=xl.let(f"IF({xl.holds(test)},{points},0)", "points"))


@form()
def award_and(xl: Excel, points: Number, test: Test, others: Number) -> Number:
    return xl.number(f"{award(xl, points, test)}+{others}", "points", places=0)
