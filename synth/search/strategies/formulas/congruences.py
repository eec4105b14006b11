"""Remainders of weighted sums: check digits, clock times and days of the week."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import gcd
from typing import NamedTuple, TypeAlias

import numpy as np

from synth.language.program import Program
from synth.language.types import Type, read_int
from synth.operators.check_digits import character_values, damm_digit, digits_value, verhoeff_digit
from synth.operators.digits import digit_sum, digits_of, luhn_sum
from synth.search.strategies.formulas.floats import Array
from synth.search.strategies.formulas.formula import ZERO, Formula, apply, chained, column, constant
from synth.search.strategies.formulas.sample import Sample, nearly_all

ROWS = 120  # enough to solve for any weights, and to tell a solution from chance
USUAL_MODULI = (10, 11, 9, 7, 97, 12, 24, 60, 100, 256, 360, 1440)
UNITS = (7, 10, 24, 60, 100, 3600)  # whole ones of which are often counted round a dial
LARGEST_MODULUS, MOST_DIGITS, MOST_COLUMNS = 2000, 34, 4
TRIES = 4  # eliminations under noise, each on other rows
OF_DIGITS = (luhn_sum, digit_sum, digits_value, damm_digit, verhoeff_digit)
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
    goal = np.sort(sample.goal[:ROWS])
    top = int(goal[-1 - len(goal) // 40 * sample.problem.noisy])
    are_whole = nearly_all(int(((goal % 1 == 0) & (goal >= 0)).sum()), len(goal))
    if not are_whole or not 0 < top < LARGEST_MODULUS:
        return
    usual = [modulus for modulus in USUAL_MODULI if top - 1 <= modulus <= 2 * top + 6]
    moduli = dict.fromkeys([*usual, top + 1, top, int(goal[-1]) + 1])
    families = list(_column_families(sample))
    for code, cells in (_longest_columns(sample) if codes is None else codes).items():
        families += _digit_families(sample, code, cells)
    families.sort(key=lambda family: family.numbers.shape[1])
    for modulus, family in product([m for m in moduli if 1 < m < LARGEST_MODULUS], families):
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
        if variable.operator == "column" and nearly_all(int(lengthened.sum()), sample.size):
            pairs = zip(sample.exact_goal, sample.cells(variable[1]), strict=True)
            endings = [int(goal) - (read_int(code) or 0) * scale for goal, code in pairs]
            checks = Sample(sample.problem.posed(sample.problem.sort, endings, sample.rows))
            for check in congruences(checks) if checks.size else ():
                yield sample.writer.program(variable * scale + check) if check else None


def eliminated(system: Array, modulus: int) -> Array:
    """Weights for the columns that may add up to the last one, by Gauss–Jordan elimination.

    Earlier columns and rows are preferred. A column with no unit to pivot on gets 0.
    """
    pivots: dict[int, int] = {}
    for place in range(count := system.shape[1] - 1):
        entries = enumerate(system[:, place].tolist())
        units = (i for i, n in entries if gcd(n, modulus) == 1 and i not in pivots.values())
        if (row := next(units, None)) is not None:
            pivot = system[row] * pow(int(system[row, place]), -1, modulus) % modulus
            system = (system - np.outer(system[:, place], pivot)) % modulus
            system[row], pivots[place] = pivot, row
    return np.array(
        [system[pivots[c], -1] if c in pivots else 0 for c in range(count)], system.dtype
    )


def _longest_columns(sample: Sample) -> Codes:
    lists, names = sample.problem.columns(Type.LIST), sample.problem.grammar.columns.names
    codes = {column(n, Type.TEXT): sample.cells(n)[:ROWS] for n in names if n not in lists}
    longest = sorted(codes, key=lambda code: -sum(map(str.isdigit, "".join(codes[code]))))
    return {code: codes[code] for code in longest[:2]}


def _sums(columns: dict[Formula, list[int]], guesses: Sequence[Sequence[int]] = ()) -> Family:
    def write(weights: Sequence[int]) -> Formula:
        return sum((term * w for term, w in zip(columns, weights, strict=True) if w), ZERO)

    return Family(np.array(list(columns.values()), dtype=object).T, write, guesses)


def _column_families(sample: Sample) -> Iterator[Family]:
    columns = {}
    for variable in [v for v in sample.variables if sample.is_whole(v)][:MOST_COLUMNS]:
        columns[variable] = list(map(int, np.nan_to_num(sample.values(variable)[:ROWS])))
        if variable.operator == "column":  # read again, as a float would lose the last digits
            columns[variable] = [read_int(cell) or 0 for cell in sample.cells(variable[1])[:ROWS]]
        yield _sums({variable: columns[variable]})
    for (variable, numbers), unit in product(list(columns.items())[:2], UNITS):
        if 2 * unit < max(numbers):
            yield _sums({apply("floor_whole", variable / unit): [n // unit for n in numbers]})
    if len(columns) > 1:
        yield _sums(columns, list(product((0, 1, -1), repeat=len(columns))))


def _digit_families(sample: Sample, code: Formula, cells: list[str]) -> Iterator[Family]:
    """Each function of the digits, and weights that repeat with each period, from either end."""
    digits = [digits_of(cell) if set(cell) & set("0123456789") else [] for cell in cells]
    sample.spend(3 * len(cells))
    if max(map(len, digits)) < 3 or not nearly_all(sum(map(bool, digits)), len(digits)):
        return
    for function in OF_DIGITS:
        if sample.writer.can_write(total := apply(function.__name__, code)):
            sample.spend(2 * len(cells))
            pairs = zip(cells, digits, strict=True)
            yield _sums({total: [function(cell) or 0 if row else 0 for cell, row in pairs]})
    ends = {"weighted_digits": digits}
    if len(set(map(len, filter(None, digits)))) > 1:
        ends["weighted_digits_from_right"] = [row[::-1] for row in digits]
    if (characters := list(map(character_values, cells))) != digits:
        ends["weighted_characters"] = characters
    for operator, numbers in ends.items():
        length, write = max(map(len, numbers)), partial(_weighted, operator, code)
        if length > MOST_DIGITS or not sample.writer.can_write(write([1])):
            continue
        padded = np.array([row + [0] * (length - len(row)) for row in numbers])
        for period in dict.fromkeys(p for p in (2, 3, length, 6, 8) if p <= length):
            sample.spend(10 * period, padded.size)
            folded = np.column_stack([padded[:, i::period].sum(axis=1) for i in range(period)])
            runs = [range(first, first + period)[::step] for first in (1, 2) for step in (1, -1)]
            yield Family(folded, write, runs)


def _weighted(operator: str, code: Formula, weights: Sequence[int]) -> Formula:
    period = next(p for p in range(1, len(weights) + 1) if weights[p:] == weights[:-p])
    listed = [*map(constant, weights[: period - 1]), apply("last_weight", weights[period - 1])]
    return apply(operator, code, chained("more_weights", listed))


def _solutions(
    sample: Sample, numbers: Array, modulus: int, guesses: Sequence[Sequence[int]]
) -> Iterator[tuple[list[int], int]]:
    """Weights and offsets under which most rows' sums are congruent to their goals."""
    goal, (size, count) = (sample.goal[:ROWS] % modulus).astype(int), numbers.shape
    tried = [sign * np.array(guesses, dtype=int).reshape(-1, count) for sign in (1, -1)]
    if modulus**count <= (ENUMERATED if size < 4 * count + 8 else ENUMERATED // 100):
        tried.append(np.indices((modulus,) * count).reshape(count, -1).T)
    else:
        rows = np.flatnonzero(goal) if size > 2 * count + 8 else np.arange(size)  # 0 may mean 10
        system = np.column_stack([numbers, np.ones(size, dtype=int), goal])
        for _ in range(TRIES if sample.problem.noisy else 1):
            sample.spend(12 * count, 8 * count * count * count)
            tried.append(eliminated(system[sample.draw(rows, count + 12)], modulus)[None, :count])
    weights = np.vstack(tried) % modulus
    offsets = np.sort((goal - weights @ numbers.T) % modulus, axis=1)
    agreeing = (offsets == offsets[:, size // 2, None]).sum(axis=1)
    sample.spend(30, (20 + count) * offsets.size)
    is_plausible = (agreeing >= max(0.75 * size, 2, agreeing.max())) & weights.any(axis=1)
    found = Counter[tuple[tuple[int, ...], int]]()
    for index in np.flatnonzero(is_plausible)[:300].tolist():
        key = tuple(weights[index].tolist()), int(offsets[index, size // 2])
        found[key] = -sum(min(w, modulus - w).bit_length() for w in (*key[0], key[1], key[1]))
    yield from ((list(chosen), offset) for (chosen, offset), _ in found.most_common(6))


def _spellings(family: Family, weights: list[int], offset: int, modulus: int) -> Iterator[Formula]:
    """With the weights as they are, negated or nearest to 0; counted from 0, 1, 2 or the top."""
    opposite = family.write([-weight % modulus for weight in weights])
    small = [w - modulus if 2 * w > modulus else w for w in weights]
    for total in (-opposite, family.write(weights), family.write(small)):
        yield total
        for start, turn in product((0, 1, 2), (0, modulus)):
            yield (left := (total + ((offset - start) % modulus - turn)) % modulus) + start
            if not start and modulus == 11:
                yield left % 10
    yield from (apply("subtract", top, opposite % modulus) for top in (offset, offset + modulus))
