"""Outputs that need other rows, as no program may: running totals, fill-downs, group totals."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import accumulate, islice, permutations
from typing import NamedTuple

from synth.language.types import Row, read_number
from synth.learning.examples import Dataset, Record
from synth.wording import name_text

MOST_ROWS = 50_000  # read in order; totals of groups need the whole table
MOST_COLUMNS = 12  # of numbers, and of groups
ROWS_SKIMMED = 200
_DECORATION = str.maketrans("", "", "$€£¥,%")

Numbers = Sequence[Decimal]
Key = Sequence[str]  # each row's group


class Pattern(NamedTuple):
    name: str
    tool: str  # how SQL does it

    def __str__(self) -> str:
        return (
            f"the examples show {self.name}. That needs other rows, and a program reads only its "
            f"own: use a spreadsheet formula, or {self.tool} in SQL"
        )


def other_rows(dataset: Dataset) -> Pattern | None:
    """A pattern that gives every label, on at least two rows by way of other rows."""
    records = list(islice(dataset.records(), MOST_ROWS + 1))
    labels = {n: label for n, (_, _, label) in enumerate(records) if label is not None}
    if len(labels) < 2:
        return None
    names = list(map(name_text, dataset.columns))
    rows = [row for _, row, _ in records]
    return next(_fill_downs(names, rows, labels), None) or next(
        _totals(names, records, labels), None
    )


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


def _totals(
    names: Sequence[str], records: Sequence[Record], written: Mapping[int, str]
) -> Iterator[Pattern]:
    labels = {n: number for n, label in written.items() if (number := _number(label)) is not None}
    if len(labels) < len(written):
        return
    columns = dict(zip(names, zip(*(row for _, row, _ in records), strict=True), strict=True))
    repeating = (name for name, cells in columns.items() if _repeats(cells[:ROWS_SKIMMED]))
    groups: dict[str, Key] = {
        f" for each {name}": columns[name] for name in islice(repeating, MOST_COLUMNS)
    }
    groups = {"": [""] * len(records), **groups}
    numeric = list(islice((n for n, cells in columns.items() if _is_numeric(cells)), MOST_COLUMNS))
    amounts = {name: [_number(cell) or Decimal(0) for cell in columns[name]] for name in numeric}
    above: dict[str, Numbers] = {
        name: numbers[: max(labels) + 1] for name, numbers in amounts.items()
    }
    for a, b in permutations(numeric, 2):
        above[f"{a} less {b}"] = list(map(Decimal.__sub__, above[a], above[b]))
    ones = [Decimal(1)] * len(records)
    for within, key in groups.items():
        for name, numbers in above.items():
            if _is_running(numbers, key, labels, may_open=not within):
                yield Pattern(f"a running total of {name}{within}", "sum(…) OVER (ORDER BY …)")
        if len(labels) > 2 and _is_running(ones[: max(labels) + 1], key, labels, may_open=False):
            yield Pattern(f"a running count of the rows{within}", "row_number")
    for within, key in groups.items() if len(records) <= MOST_ROWS else ():
        members: dict[str, list[int]] = defaultdict(list)
        for n, group in enumerate(key):
            members[group].append(n)
        if sum(len(members[key[n]]) > 1 for n in labels) < 2:
            continue
        for name, numbers, summary in _summaries(amounts, ones):
            found = {g: summary([numbers[n] for n in members[g]]) for g in {key[n] for n in labels}}
            is_own = all(_agrees(numbers[n], label) for n, label in labels.items())
            if not is_own and all(_agrees(found[key[n]], label) for n, label in labels.items()):
                yield Pattern(f"a group total: the {name}{within}", "OVER (PARTITION BY …)")


def _summaries(
    amounts: Mapping[str, Numbers], ones: Numbers
) -> Iterator[tuple[str, Numbers, Callable[[Numbers], Decimal]]]:
    def total(numbers: Numbers) -> Decimal:
        return sum(numbers, Decimal(0))

    for name, numbers in amounts.items():
        yield f"sum of {name}", numbers, total
        yield f"mean of {name}", numbers, lambda some: total(some) / len(some)
        yield f"largest {name}", numbers, max
    yield "number of rows", ones, total


def _is_running(numbers: Numbers, key: Key, labels: Mapping[int, Decimal], may_open: bool) -> bool:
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
