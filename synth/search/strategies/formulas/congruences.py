"""Remainders of weighted sums: check digits, clock times and days of the week."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from synth.language.program import Program
from synth.language.types import Type, read_int
from synth.operators import check_digits
from synth.operators.digits import digit_sum, digits_of, luhn_sum
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import (
    COLUMN,
    TEXT_COLUMN,
    ZERO,
    Formula,
    apply,
    constant,
    negated,
    over,
    plus,
    times,
)
from synth.search.strategies.formulas.sample import Sample, nearly_all

ROWS = 120  # enough to solve for any weights, and to tell a solution from chance
USUAL_MODULI = (10, 11, 9, 7, 97, 12, 24, 60, 100, 256, 360, 1440)
UNITS = (7, 10, 24, 60, 100, 3600)  # whole ones of which are often counted round a dial
LARGEST_MODULUS = 2000
MOST_DIGITS = 34
MOST_COLUMNS = 4
TRIES = 4  # eliminations under noise, each on other rows
OF_DIGITS = (
    luhn_sum,
    digit_sum,
    check_digits.digits_value,
    check_digits.damm_digit,
    check_digits.verhoeff_digit,
)
ENUMERATED = 15_000  # weights tried one by one, where the rows are too few to solve for them


Codes: TypeAlias = dict[Formula, list[str]]
"""Texts, each with its value on the first rows."""


class Family(NamedTuple):
    """Whole numbers on each row, and how to write a weighted sum of them."""

    numbers: Array  # of Python ints, which may be long
    write: Callable[[Sequence[int]], Formula]
    guesses: Sequence[Sequence[int]] = ()


def congruences(sample: Sample, codes: Codes | None = None) -> Iterator[Formula | None]:
    """Formulas (Σ weight·number + offset) % modulus, perhaps counted from 1 or with 10 as 0.

    The numbers are whole columns, or the digits of `codes`: by default, the longest columns.
    """
    goal = sample.goal[:ROWS]
    ordered = np.sort(goal)
    top = int(ordered[-1 - len(goal) // 40 * sample.problem.noisy])
    if not nearly_all(int(((goal % 1 == 0) & (goal >= 0)).sum()), len(goal)):
        return
    if not 0 < top < LARGEST_MODULUS:
        return
    usual = [modulus for modulus in USUAL_MODULI if top - 1 <= modulus <= 2 * top + 6]
    moduli = [m for m in dict.fromkeys([*usual, top + 1, top, int(ordered[-1]) + 1]) if m > 1]
    families = list(_families(sample, _longest_columns(sample) if codes is None else codes))
    families.sort(key=lambda family: family.numbers.shape[1])
    for modulus, family in product([m for m in moduli if m < LARGEST_MODULUS], families):
        numbers = (family.numbers % modulus).astype(int)
        sample.spend(5 + numbers.size / 50)
        for weights, offset in _solutions(sample, numbers, modulus, family.guesses):
            spellings = list(_spellings(family, weights, offset, modulus))
            # ISO 7064 writes 98 for 1, which only one row in 97 would show.
            is_standard = (modulus, offset) == (97, 1) and 1 not in goal
            yield spellings[-1] if is_standard else min(spellings, key=sample.cost)
        yield None


def with_check_digits(sample: Sample) -> Iterator[Program | None]:
    """Where the goal is a column with a digit or two appended, a congruence for those."""
    for variable, scale in product(sample.variables, (10, 100)):
        lengthened = abs(sample.goal / scale - sample.values(variable)) <= 1 + sample.slack
        if variable.operator != COLUMN or not nearly_all(int(lengthened.sum()), sample.size):
            continue
        codes = [read_int(cell) or 0 for cell in sample.cells(*variable.arguments)]
        pairs = zip(sample.exact_goal, codes, strict=True)
        endings = [int(goal) - code * scale for goal, code in pairs]
        checks = Sample(sample.problem.posed(sample.problem.sort, endings, sample.rows))
        for check in congruences(checks) if checks.size else ():
            yield check and sample.writer.program(plus(times(variable, constant(scale)), check))


def _families(sample: Sample, codes: Codes) -> Iterator[Family]:
    whole = [v for v in sample.variables if sample.is_whole(v)][:MOST_COLUMNS]
    columns = [_whole_numbers(sample, variable) for variable in whole]
    for variable, column in zip(whole, columns, strict=True):
        yield Family(_table([column]).T, partial(_sum, [variable]))
    for variable, column in zip(whole[:2], columns, strict=False):
        for unit in (unit for unit in UNITS if 2 * unit < max(column)):
            count = apply("floor_whole", over(variable, constant(unit)))
            yield Family(_table([column]).T // unit, partial(_sum, [count]))
    if len(whole) > 1:
        signs = list(product((0, 1, -1), repeat=len(whole)))
        yield Family(_table(columns).T, partial(_sum, whole), signs)
    for code, cells in codes.items():
        yield from _digit_families(sample, code, cells)


def _longest_columns(sample: Sample) -> Codes:
    lists, names = sample.problem.columns(Type.LIST), sample.problem.grammar.columns.names
    codes = {apply(TEXT_COLUMN, n): sample.cells(n)[:ROWS] for n in names if n not in lists}
    longest = sorted(codes, key=lambda code: -sum(map(str.isdigit, "".join(codes[code]))))
    return {code: codes[code] for code in longest[:2]}


def _table(rows: Sequence[Sequence[int]]) -> Array:
    return np.array(rows, dtype=object)


def _whole_numbers(sample: Sample, variable: Formula) -> list[int]:
    if variable.operator == COLUMN:  # read again, as a float would lose the last digits
        return [read_int(cell) or 0 for cell in sample.cells(*variable.arguments)[:ROWS]]
    return list(map(int, np.nan_to_num(sample.values(variable)[:ROWS])))


def _digit_families(sample: Sample, code: Formula, cells: list[str]) -> Iterator[Family]:
    """Each function of the digits, and weights that repeat with each period, from either end."""
    digits = [digits_of(cell) if set(cell) & set("0123456789") else [] for cell in cells]
    sample.spend(3 * len(cells))
    if max(map(len, digits)) < 3 or not nearly_all(sum(map(bool, digits)), len(digits)):
        return
    for function in OF_DIGITS:
        if sample.writer.bits(total := apply(function.__name__, code)) < math.inf:
            sample.spend(2 * len(cells))
            values = [
                [function(cell) or 0 if row else 0] for cell, row in zip(cells, digits, strict=True)
            ]
            yield Family(_table(values), partial(_sum, [total]))
    ends = {"weighted_digits": (digits, 1)}
    if len(set(map(len, filter(None, digits)))) > 1:
        ends["weighted_digits_from_right"] = digits, -1
    if (characters := list(map(check_digits.character_values, cells))) != digits:
        ends["weighted_characters"] = characters, 1
    for operator, (numbers, direction) in ends.items():
        length = max(map(len, numbers))
        if length > MOST_DIGITS or sample.writer.bits(_weighted(operator, code, [1])) == math.inf:
            continue
        padded = np.array([row[::direction] + [0] * (length - len(row)) for row in numbers])
        for period in dict.fromkeys(p for p in (2, 3, length, 6, 8) if p <= length):
            sample.spend(10 * period, padded.size)
            folded = np.column_stack([padded[:, i::period].sum(axis=1) for i in range(period)])
            runs = [range(first, first + period) for first in (1, 2)]
            guesses = [run[::step] for run in runs for step in (1, -1)]
            yield Family(folded, partial(_weighted, operator, code), guesses)


def _sum(variables: Sequence[Formula], weights: Sequence[int]) -> Formula:
    parts = (times(v, constant(w)) for v, w in zip(variables, weights, strict=True) if w)
    return reduce(plus, parts, ZERO)


def _weighted(operator: str, column: Formula, weights: Sequence[int]) -> Formula:
    periods = range(1, len(weights) + 1)
    period = next(p for p in periods if weights[p:] == weights[:-p])
    listed = apply("last_weight", constant(weights[period - 1]))
    for weight in reversed(weights[: period - 1]):
        listed = apply("more_weights", constant(weight), listed)
    return apply(operator, column, listed)


def _solutions(
    sample: Sample, numbers: Array, modulus: int, guesses: Sequence[Sequence[int]]
) -> Iterator[tuple[list[int], int]]:
    """Weights and offsets under which most rows' sums are congruent to their goals."""
    goal, (size, count) = (sample.goal[:ROWS] % modulus).astype(int), numbers.shape
    tried = [np.array(guesses, dtype=int).reshape(-1, count)]
    tried.append(-tried[0])
    if modulus**count <= (ENUMERATED if size < 4 * count + 8 else ENUMERATED // 100):
        tried.append(np.indices((modulus,) * count).reshape(count, -1).T)
    else:
        rows = np.flatnonzero(goal) if size > 2 * count + 8 else np.arange(size)  # 0 may mean 10
        system = np.column_stack([numbers, np.ones(size, dtype=int), goal])
        for _ in range(TRIES if sample.problem.noisy else 1):
            sample.spend(12 * count, 8 * count * count * count)
            tried.append(_eliminated(system[sample.draw(rows, count + 12)], modulus)[None, :count])
    weights = np.vstack(tried) % modulus
    offsets = np.sort((goal - weights @ numbers.T) % modulus, axis=1)
    agreeing = (offsets == offsets[:, size // 2, None]).sum(axis=1)
    sample.spend(30, (20 + count) * offsets.size)
    is_plausible = (agreeing >= max(0.75 * size, 2)) & (agreeing == agreeing.max())
    is_plausible &= weights.any(axis=1)
    found = Counter[tuple[tuple[int, ...], int]]()
    for index in np.flatnonzero(is_plausible)[:300].tolist():
        key = tuple(weights[index].tolist()), int(offsets[index, size // 2])
        found[key] = -sum(min(w, modulus - w).bit_length() for w in (*key[0], key[1], key[1]))
    yield from ((list(chosen), offset) for (chosen, offset), _ in found.most_common(6))


def _eliminated(system: Array, modulus: int) -> Array:
    """Gauss–Jordan elimination on the first rows that have a unit to pivot on; 0 where none has."""
    system, pivots = system.copy(), dict[int, int]()
    for column in range(system.shape[1] - 1):
        entries = enumerate(system[:, column].tolist())
        units = (i for i, entry in entries if math.gcd(entry, modulus) == 1)
        row = next((i for i in units if i not in pivots.values()), None)
        if row is not None:
            pivots[column] = row
            pivot = system[row] * pow(int(system[row, column]), -1, modulus) % modulus
            system = (system - np.outer(system[:, column], pivot)) % modulus
            system[row] = pivot
    return np.array(
        [system[pivots[c], -1] if c in pivots else 0 for c in range(system.shape[1] - 1)]
    )


def _spellings(family: Family, weights: list[int], offset: int, modulus: int) -> Iterator[Formula]:
    """With the weights as they are, negated or nearest to 0; counted from 0, 1, 2 or the top."""
    divisor, opposite = constant(modulus), [-weight % modulus for weight in weights]
    small = [w - modulus if 2 * w > modulus else w for w in weights]
    for total in (negated(family.write(opposite)), family.write(weights), family.write(small)):
        yield total
        for start in (0, 1, 2):
            for shift in ((offset - start) % modulus, (offset - start) % modulus - modulus):
                left = apply("remainder", plus(total, constant(shift)), divisor)
                yield plus(left, constant(start))
                if not start and modulus == 11:
                    yield apply("remainder", left, constant(10))
    for top in (offset, offset + modulus):
        yield apply("subtract", constant(top), apply("remainder", family.write(opposite), divisor))
