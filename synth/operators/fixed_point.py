"""Formulas and rules on whole columns, in 64-bit fixed-point arithmetic. It is exact, or silent.

A row is unknown where a cell is no plain decimal, a result overflows or an operator fails. The
caller gives such rows to the general definition. A test's value is 1 or 0.
"""

import struct
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from synth.language import packed
from synth.language.columnar import column_of
from synth.language.notation import BoolNotation, Notation, NumberNotation
from synth.language.program import Program
from synth.language.types import Row, Type
from synth.operators import arithmetic, comparisons, core, rounding
from synth.operators.columnwise import columnwise
from synth.operators.semantics import Fixed, Semantics

MOST_PLACES = 18
_UNIT = struct.Struct("q")


class Step(IntEnum):
    """What `combine` does with two integers. Those from FLOOR on divide, and round so."""

    ADD, SUBTRACT, MULTIPLY, MINIMUM, MAXIMUM, FLOOR, CEILING, DOWN, HALF_UP, HALF_EVEN = range(10)


class Scaled(NamedTuple):
    """A column of numbers, each a count of units of 10^-places."""

    units: bytes
    places: int

    @classmethod
    def constant(cls, units: int, places: int, rows: int) -> "Scaled":
        if max(abs(units), 10**places) > 10**MOST_PLACES:
            raise OverflowError
        return cls(_UNIT.pack(units) * rows, places)

    def beside(self, units: int) -> "Scaled":
        """A whole number on each of its rows."""
        return Scaled.constant(units, 0, len(self.units) // _UNIT.size)

    def finer(self, places: int) -> bytes:
        """As counts of smaller units."""
        if places == self.places:
            return self.units
        factor = self.beside(10 ** (places - self.places))
        return packed._packed.combine(Step.MULTIPLY, self.units, factor.units)


Formula = Callable[[Sequence[Row]], Scaled]  # may raise OverflowError


def _aligned(step: Step, left: Scaled, right: Scaled) -> Scaled:
    places = max(left.places, right.places)
    return Scaled(packed._packed.combine(step, left.finer(places), right.finer(places)), places)


_add, _subtract = partial(_aligned, Step.ADD), partial(_aligned, Step.SUBTRACT)
_minimum, _maximum = partial(_aligned, Step.MINIMUM), partial(_aligned, Step.MAXIMUM)


def _multiply(left: Scaled, right: Scaled) -> Scaled:
    units = packed._packed.combine(Step.MULTIPLY, left.units, right.units)
    return Scaled(units, left.places + right.places)


def _negate(number: Scaled) -> Scaled:
    return _subtract(number.beside(0), number)


def _ratio(mode: Step, places: int, dividend: Scaled, divisor: Scaled) -> Scaled:
    """Rounded once. `divide` rounds to 34 digits first, which cannot carry a ratio of 19-digit
    integers onto or over a half: one that is not on it is 10^-20 of itself away at least."""
    shifted = dividend._replace(places=dividend.places - places)
    return _aligned(mode, shifted, divisor)._replace(places=places)


def _multiple(mode: Step, number: Scaled, step: Scaled) -> Scaled:
    return _multiply(_ratio(mode, 0, number, step), step)


def _less(left: Scaled, right: Scaled) -> Scaled:
    gap = _subtract(right, left)._replace(places=0)
    return _maximum(_minimum(gap, gap.beside(1)), gap.beside(0))


def _not(test: Scaled) -> Scaled:
    return _subtract(test.beside(1), test)


def _if_else(test: Scaled, then: Scaled, otherwise: Scaled) -> Scaled:
    return _add(otherwise, _multiply(test, _subtract(then, otherwise)))


Forms = dict[Callable[..., Any], Callable[..., Scaled]]

ARITHMETIC: Forms = {
    arithmetic.add: _add,
    arithmetic.subtract: _subtract,
    arithmetic.multiply: _multiply,
    arithmetic.minimum: _minimum,
    arithmetic.maximum: _maximum,
    arithmetic.negate: _negate,
    arithmetic.absolute: lambda x: _maximum(x, _negate(x)),
    arithmetic.quotient: partial(_ratio, Step.FLOOR, 0),
    arithmetic.remainder: lambda x, y: _subtract(x, _multiple(Step.FLOOR, x, y)),
    arithmetic.fee_below: lambda x, limit, fee: _add(x, _multiply(_less(x, limit), fee)),
    rounding.round_multiple: partial(_multiple, Step.HALF_UP),
    rounding.floor_multiple: partial(_multiple, Step.FLOOR),
    rounding.ceil_multiple: partial(_multiple, Step.CEILING),
}
RELATIONS: Forms = {
    comparisons.less: _less,
    comparisons.greater: lambda x, y: _less(y, x),
    comparisons.at_most: lambda x, y: _not(_less(y, x)),
    comparisons.at_least: lambda x, y: _not(_less(x, y)),
    core.equal: lambda x, y: _not(_add(_less(x, y), _less(y, x))),
}
CONNECTIVES: Forms = {core.not_: _not, core.and_: _minimum, core.or_: _maximum}
ROUNDINGS: dict[Callable[..., Any], Step] = {
    rounding.round_places: Step.HALF_UP,
    rounding.round_even: Step.HALF_EVEN,
    rounding.floor_places: Step.FLOOR,
    rounding.ceil_places: Step.CEILING,
    rounding.truncate_places: Step.DOWN,
    rounding.round_whole: Step.HALF_UP,
    rounding.floor_whole: Step.FLOOR,
    rounding.ceil_whole: Step.CEILING,
}


class _NoFormError(Exception):
    """The program has a part that cannot be computed in fixed point."""


def fixed_point_cells(
    semantics: Semantics, program: Program, notation: Notation
) -> Callable[[Sequence[Row]], Sequence[str | None]] | None:
    """From rows to their output cells, with None for each unknown one."""
    compiler = _Compiler(semantics)
    try:
        if isinstance(notation, NumberNotation):
            return partial(_cells, compiler.number(program), notation.places, None)
        if isinstance(notation, BoolNotation):
            labels = {"1": notation.true, "0": notation.false}
            return partial(_cells, compiler.test(program), 0, labels)
    except _NoFormError:
        pass
    return None


def _cells(
    formula: Formula, places: int, labels: dict[Any, str] | None, rows: Sequence[Row]
) -> Sequence[str | None]:
    try:
        written = packed._packed.write_decimals(*formula(rows), places)
    except OverflowError:
        return [None] * len(rows)
    return list(map(labels.get, written)) if labels else written


class _Compiler:
    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics

    def number(self, program: Program) -> Formula:
        if isinstance(whole := self._semantics.compile(program), Fixed):
            return _constant(whole.value)
        operator = self._semantics.operators[program.production]
        if operator.is_identity:
            return self._operand(program, 0)
        if operator.meaning in ROUNDINGS:
            return self._rounded(program, ROUNDINGS[operator.meaning])
        if operator.meaning is core.if_else:
            branches = self._operand(program, 1), self._operand(program, 2)
            return _applied(_if_else, self._condition(program.children[0]), *branches)
        return self._by_form(ARITHMETIC, program)

    def test(self, program: Program) -> Formula:
        """Of a program that never fails."""
        program = self._unwrapped(program)
        if form := CONNECTIVES.get(self._meaning(program)):
            return _applied(form, *map(self._condition, program.children))
        return self._by_form(RELATIONS, program)

    def _condition(self, node: Any) -> Formula:
        """Any test will do, such as one of texts: the general form says where it holds."""
        if not isinstance(node, Program):
            raise _NoFormError
        try:
            return self.test(node)
        except _NoFormError:
            values = columnwise(self._semantics, node)
        return lambda rows: Scaled(struct.pack(f"{len(rows)}q", *map(bool, values(rows))), 0)

    def _rounded(self, program: Program, mode: Step) -> Formula:
        places: Any = 0
        if len(program.children) > 1:
            given = self._semantics.argument(program.production, 1, program.children[1])
            places = given.value if isinstance(given, Fixed) else None
        if type(places) is not int or not 0 <= places <= MOST_PLACES:
            raise _NoFormError
        ratio, inner = partial(_ratio, mode, places), program.children[0]
        inner = self._unwrapped(inner) if isinstance(inner, Program) else None
        if inner and self._meaning(inner) is arithmetic.divide:
            return _applied(ratio, self._operand(inner, 0), self._operand(inner, 1))
        return _applied(ratio, self._operand(program, 0), _constant(1))

    def _by_form(self, forms: Forms, program: Program) -> Formula:
        if (form := forms.get(self._meaning(program))) is None:
            raise _NoFormError
        return _applied(form, *(self._operand(program, n) for n in range(len(program.children))))

    def _operand(self, program: Program, position: int) -> Formula:
        semantics, child = self._semantics, program.children[position]
        terminal = semantics.grammar.terminals.get(program.production.slots[position])
        if terminal is None:
            return self.number(child)
        if not terminal.is_column:
            return _constant(child)
        kind = semantics.column_type(program.production, position)
        if kind not in (Type.INT, Type.NUMBER, Type.ANY):
            raise _NoFormError
        return partial(_read, semantics.grammar.columns.names.index(child), kind is Type.INT)

    def _meaning(self, program: Program) -> Callable[..., Any]:
        return self._semantics.operators[program.production].meaning

    def _unwrapped(self, program: Program) -> Program:
        is_identity = self._semantics.operators[program.production].is_identity
        is_wrapper = is_identity and isinstance(program.children[0], Program)
        return self._unwrapped(program.children[0]) if is_wrapper else program


def _applied(form: Callable[..., Scaled], *operands: Formula) -> Formula:
    return lambda rows: form(*[operand(rows) for operand in operands])


def _constant(value: Any) -> Formula:
    if type(value) not in (int, Decimal) or not Decimal(value).is_finite():
        raise _NoFormError
    numerator, denominator = value.as_integer_ratio()
    places = max(-int(Decimal(value).as_tuple().exponent), 0)
    units = numerator * 10**places // denominator
    return lambda rows: Scaled.constant(units, places, len(rows))


def _read(position: int, is_whole: bool, rows: Sequence[Row]) -> Scaled:
    if (cells := packed.pack(column_of(rows, position))) is None:
        raise OverflowError
    numbers = Scaled(*cells.decimals())
    if not (is_whole and numbers.places):
        return numbers
    # A division by 0 leaves unknown each number that has a fraction.
    floor = _ratio(Step.FLOOR, 0, numbers, numbers.beside(1))
    return _ratio(Step.FLOOR, 0, floor, _not(_less(floor, numbers)))
