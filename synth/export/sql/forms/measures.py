"""Quantities with units. The regexes are those of the operators."""

from collections.abc import Callable
from decimal import Decimal

from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, cases, holds, when
from synth.export.sql.forms.amounts import (
    looked_up,
    one_of,
    quantity_value,
    rewritten,
    settled,
    signed,
    texts,
)
from synth.export.sql.forms.arithmetic import divide
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.numerals import format_number, rounded_as
from synth.export.sql.operands import Constant, Fixed, Number, Operand, Text, Value, Whole
from synth.operators.numerals import measures
from synth.operators.numerals.fractions import QUANTITY, SPACING
from synth.operators.numerals.units import MINOR_UNITS, Unit, spellings, units


def _unit(name: str) -> Unit:
    return units()[one_of(name, units())]


def _in_unit(sql: Sql, size: str, unit: Unit) -> Value:
    decimals = sql.decimals
    above_zero = sql.let(f"{size} - {decimals.literal(unit.zero)}", "size")
    return settled(sql, divide(sql, above_zero, decimals.literal(unit.size)))


def _size_of(sql: Sql, number: str, unit: Unit) -> str:
    decimals = sql.decimals
    return (
        f"{decimals.product(number, decimals.literal(unit.size))} + {decimals.literal(unit.zero)}"
    )


@form()
def convert_unit(sql: Sql, number: Number, source: Fixed[str], unit: Fixed[str]) -> Operand:
    if _unit(source).dimension != _unit(unit).dimension:
        return Constant(None)
    return _in_unit(sql, _size_of(sql, number, _unit(source)), _unit(unit))


@form()
def parse_measure(sql: Sql, text: Text, unit: Fixed[str]) -> Value:
    return parse_measure_from(sql, text, unit, unit)


@form()
def parse_measure_from(sql: Sql, text: Text, unit: Fixed[str], bare: Fixed[str]) -> Value:
    wanted, given = _unit(unit), _unit(bare)
    lower = lower_but_for_sigma(sql, rewritten(sql, text, measures.BITS))
    plain = rewritten(sql, lower, measures.MEASURE_SPELLINGS)
    size = _size_of_parts(sql, plain, wanted.dimension)
    if given.dimension == wanted.dimension:
        sign, digits = texts(sql, plain, measures.BARE_QUANTITY, 2)
        alone = signed(sql, quantity_value(sql, digits), f"{sign} <> ''")
        size = f"coalesce({size}, {_size_of(sql, alone, given)})"
    return _in_unit(sql, size, wanted)


def _size_of_parts(sql: Sql, plain: str, dimension: str) -> str:
    decimals, known = sql.decimals, spellings(dimension)
    members = list(dict.fromkeys(known.values()))
    start, part = measures.measure_patterns(dimension)

    def trait(index: str, of: Callable[[Unit], int | Decimal | None]) -> str:
        traits = ((n, value) for n, unit in enumerate(members) if (value := of(unit)) is not None)
        return sql.let(cases((f"{index} = {n}", decimals.literal(value)) for n, value in traits))

    sign, rest = texts(sql, plain, start, 2)
    total, last, goes_on = decimals.literal(0), "", "true"
    families = [unit.family for unit in members]
    for _ in range(min(measures.MOST_PARTS, max(map(families.count, families)))):
        digits, word, after = texts(sql, rest, part, 3)
        index = looked_up(sql, word, {w: str(members.index(unit)) for w, unit in known.items()})
        size = trait(index, lambda unit: unit.size)
        amount = decimals.product(quantity_value(sql, digits), size)
        if last:
            family, last_family = (trait(i, lambda unit: unit.family) for i in (index, last))
            is_smaller = f"{size} < {trait(last, lambda unit: unit.size)}"
            goes_on = sql.let(holds(f"{goes_on} AND {family} = {last_family} AND {is_smaller}"))
        total = sql.let(when(goes_on, f"{total} + {amount}", total), "total")
        rest = sql.let(when(goes_on, after, rest), "rest")
        last = sql.let(when(goes_on, index, last or index), "unit")
    minors = {
        unit: units()[MINOR_UNITS[unit.name]].size for unit in members if unit.name in MINOR_UNITS
    }
    if minors:
        tail, minor = sql.let(sql.group(rest, f"^ ?({QUANTITY})$")), trait(last, minors.get)
        more = f"{total} + {decimals.product(quantity_value(sql, tail), minor)}"
        total = when(f"{tail} IS NOT NULL AND {minor} IS NOT NULL", more, total)
    total = signed(sql, total, f"{sign} <> ''")
    return f"{total} + {trait(last, lambda unit: unit.zero)}"


@form()
def pack_count(sql: Sql, text: Text) -> Whole:
    plain = rewritten(sql, lower_but_for_sigma(sql, text), SPACING)
    counts = ", ".join(sql.group(plain, regex) for regex in (measures.PACK, measures.PACK_AFTER))
    return sql.decimals.from_text(when(f"{text} IS NOT NULL", f"coalesce({counts}, '1')"))


@form()
def format_in_two(
    sql: Sql, number: Number, size: Fixed[int], separator: Text, layout: Fixed[str]
) -> Text:
    if size < 0:
        raise MismatchError("a negative size")
    decimals = sql.decimals
    shown = rounded_as(sql, number, layout)
    count, rest = decimals.division(decimals.absolute(shown), decimals.literal(size))
    sign = when(f"{shown} < 0", "'-'", "''")
    rest = format_number(sql, settled(sql, rest), layout)
    return f"{sign} || {decimals.text(count)} || {separator} || {rest}"


@form()
def format_scaled(
    sql: Sql, number: Number, scale: Fixed[str], gap: Text, layout: Fixed[str], unscaled: Fixed[str]
) -> Text:
    decimals, (step, names) = sql.decimals, measures.SCALES[one_of(scale, measures.SCALES)]
    size, powers = decimals.absolute(number), range(len(names) - 1, 0, -1)
    reaches = {n: f"{size} >= {decimals.literal(step**n)}" for n in powers}
    divisor = cases(((reaches[n], decimals.literal(step**n)) for n in powers), decimals.literal(1))
    scaled = settled(sql, divide(sql, number, sql.let(divisor, "divisor")))
    large, small = (sql.let(format_number(sql, scaled, each)) for each in (layout, unscaled))
    ending = f"{gap} || '{names[0]}'" if names[0] else f"left({gap}, 0)"
    written = ((reaches[n], f"{large} || {gap} || '{names[n]}'") for n in powers)
    return cases(written, f"{small} || {ending}")
