"""Outputs that need other rows, as no program may: running totals, fill-downs, group totals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import accumulate, chain, islice, permutations
from math import prod
from operator import itemgetter, sub
from typing import Any, NamedTuple

from synth.language.types import Row, read_number
from synth.learning.examples import Dataset
from synth.learning.record_batches import batches_of
from synth.wording import name_text

TOP_ROWS = 1_000  # in which the examples are examined
MOST_ROWS = 50_000  # for totals of groups, which need the whole table
MOST_COLUMNS = 12  # of numbers, and of groups
ROWS_SKIMMED = 200
FALSE_ALARMS = 0.1  # the chance allowed that some summary gives the labels by accident
_DECORATION = str.maketrans("", "", "$€£¥,%")

Numbers = Sequence[Decimal]
Groups = dict[str, Callable[[Row], str]]  # ways to group the rows, by how each is said


class Pattern(NamedTuple):
    name: str
    tool: str  # how SQL does it

    def __str__(self) -> str:
        return (
            f"the examples show {self.name}. That needs other rows, and a program reads only its "
            f"own: use a spreadsheet formula, or {self.tool} in SQL"
        )


def other_rows(dataset: Dataset, *, has_program: bool = False) -> Pattern | None:
    """A pattern that gives every label, on at least two rows by way of other rows.

    Where the examples have a program anyway, a group total must also be beyond chance.
    """
    top = list(islice(dataset.records(), TOP_ROWS))
    labels = {n: label for n, (_, _, label) in enumerate(top) if label is not None}
    if len(labels) < 2:
        return None
    names, rows = list(map(name_text, dataset.columns)), [row for _, row, _ in top]
    numbers = {n: number for n, label in labels.items() if (number := _number(label)) is not None}
    searches = [_fill_downs(names, rows, labels)]
    if len(numbers) == len(labels):
        cells = list(zip(*rows, strict=True))
        numeric = [c for c in range(len(names)) if _is_numeric(cells[c])][:MOST_COLUMNS]
        repeating = [c for c in range(len(names)) if _repeats(cells[c])][:MOST_COLUMNS]
        groups: Groups = {"": lambda _: ""}
        groups |= {f" for each {names[c]}": itemgetter(c) for c in repeating}
        amounts = {names[c]: c for c in numeric}
        searches.append(_running_totals(rows[: max(labels) + 1], amounts, groups, numbers))
        searches.append(_group_totals(dataset, rows, amounts, groups, numbers, has_program))
    return next(chain(*searches), None)


def _fill_downs(
    names: Sequence[str], rows: Sequence[Row], labels: Mapping[int, str]
) -> Iterator[Pattern]:
    for column, name in enumerate(names):
        cells = [row[column] for row in rows[: max(labels) + 1]]
        carried: list[str] = list(
            accumulate(cells, lambda above, cell: cell if cell.strip() else above)
        )
        is_carried = any(label and not cells[n].strip() for n, label in labels.items())
        if is_carried and all(carried[n] == label for n, label in labels.items()):
            yield Pattern(f"a fill-down: a blank {name} takes the last one above it", "last_value")
        differing = sum(n > 0 and cells[n] != label for n, label in labels.items())
        if differing > 1 and all(n == 0 or cells[n - 1] == y for n, y in labels.items()):
            yield Pattern(f"the {name} of the row above", "lag")


def _running_totals(
    rows: Sequence[Row], amounts: Mapping[str, int], groups: Groups, labels: Mapping[int, Decimal]
) -> Iterator[Pattern]:
    tool = "sum(…) OVER (ORDER BY …)"
    number = cache(_amount)
    columns = {name: [*map(itemgetter(c), rows)] for name, c in amounts.items()}
    for within, group in groups.items():
        key = list(map(group, rows))
        for name, cells in columns.items():
            if _is_running(map(number, cells), key, labels, may_open=not within):
                yield Pattern(f"a running total of {name}{within}", tool)
        for a, b in () if within else permutations(columns, 2):
            differences = map(sub, map(number, columns[a]), map(number, columns[b]))
            if _is_running(differences, key, labels, may_open=True):
                yield Pattern(f"a running total of {a} less {b}", tool)
        if len(labels) > 2 and _is_running([Decimal(1)] * len(rows), key, labels, may_open=False):
            yield Pattern(f"a running count of the rows{within}", "row_number")


def _group_totals(
    dataset: Dataset,
    top: Sequence[Row],
    amounts: Mapping[str, int],
    groups: Groups,
    labels: Mapping[int, Decimal],
    must_be_unlikely: bool,
) -> Iterator[Pattern]:
    summaries = list(_summaries(amounts))
    needed = must_be_unlikely * len(groups) * len(summaries) / FALSE_ALARMS
    table = cache(partial(_whole_table, dataset))
    for within, group in groups.items():
        wanted = {group(top[n]): label for n, label in labels.items()}
        if any(wanted[group(top[n])] != y for n, y in labels.items()):
            continue
        if _unlikelihood(wanted.values()) < needed:
            continue
        members: dict[str, list[Row]] = defaultdict(list)
        for row in table():
            members[group(row)].append(row)
        if sum(len(members[group(top[n])]) > 1 for n in labels) < 2:
            continue
        for name, summary in summaries:
            if all(_agrees(summary(members[g]), y) for g, y in wanted.items()) and not all(
                _agrees(summary([top[n]]), label) for n, label in labels.items()
            ):
                yield Pattern(f"a group total: the {name}{within}", "OVER (PARTITION BY …)")


def _whole_table(dataset: Dataset) -> list[Row]:
    """No rows where there are too many. Counting them first makes no string of a cell."""
    counts = accumulate(len(batch.lines) for batch in batches_of(dataset.records))
    is_long = any(count > MOST_ROWS for count in counts)
    return [] if is_long else [row for _, row, _ in dataset.records()]


def _unlikelihood(labels: Iterable[Decimal]) -> int:
    """A figure that has nothing to do with them gives all these labels about once in so many.

    A label of n units of its last place is one of some 2n + 1 that are as small.
    """
    units = (int(abs(y).scaleb(-int(y.as_tuple().exponent))) for y in set(labels))
    return prod(2 * n + 1 for n in units)


def _summaries(
    amounts: Mapping[str, int],
) -> Iterator[tuple[str, Callable[[Sequence[Row]], Decimal]]]:
    def of_column(summary: Callable[[Numbers], Any], column: int, rows: Sequence[Row]) -> Decimal:
        return Decimal(summary([_amount(row[column]) for row in rows]))

    for name, column in amounts.items():
        yield f"sum of {name}", partial(of_column, sum, column)
        yield f"mean of {name}", partial(of_column, lambda some: sum(some) / len(some), column)
        yield f"largest {name}", partial(of_column, max, column)
    yield "number of rows", lambda rows: Decimal(len(rows))


def _amount(cell: str) -> Decimal:
    return _number(cell) or Decimal(0)


def _is_running(
    numbers: Iterable[Decimal], key: Sequence[str], labels: Mapping[int, Decimal], may_open: bool
) -> bool:
    """With three examples, a balance `may_open` at any figure."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    opening, carried = None, 0
    for n, number in enumerate(numbers):
        before = totals[key[n]]
        totals[key[n]] += number
        if n in labels:
            if opening is None:
                opening = labels[n] - totals[key[n]] if may_open and len(labels) > 2 else Decimal(0)
            if not _agrees(opening + totals[key[n]], labels[n]):
                return False
            carried += bool(before)
    return carried >= min(2, len(labels) - 1)


def _agrees(value: Decimal, label: Decimal) -> bool:
    """To the label's last place."""
    return 2 * abs(value - label) <= Decimal(1).scaleb(int(label.as_tuple().exponent))


def _number(cell: str) -> Decimal | None:
    number = read_number(cell.translate(_DECORATION))
    return None if number is None else Decimal(number)


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:ROWS_SKIMMED] if cell.strip()]
    return bool(filled) and None not in map(_number, filled)


def _repeats(cells: Sequence[str]) -> bool:
    return 1 < len(set(cells)) < len(cells)
