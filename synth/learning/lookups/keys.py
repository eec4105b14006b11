"""Keys that must be cut from a row or put together: a witness function for a lookup's key.

The table's key that is most like an example's inputs is what the key program should give on that
row. The engine learns a program from those, as from any other examples.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import mean
from typing import NamedTuple

from synth.language.types import Row
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.operators.lookups import LookupTable, loosened

EXAMPLES_USED = 6
ROWS_COMPARED = 2_000
LEAST_LIKENESS = 0.7
COLUMNS_TRIED, ROUNDS, PROGRAMS_TRIED, PROGRAMS_KEPT = 2, 3, 40, 3
SHORTEST_VALUE = 2  # characters of a cell, for its being in the label to mean something

LearnText = Callable[[Sequence[Example]], list[Hypothesis]]  # those that fit, the best first


class _Witness(NamedTuple):
    likeness: float  # the share of the key's pairs of characters that the row has
    merit: float
    key: str


def key_programs(
    table: LookupTable,
    columns: Sequence[str],
    examples: Sequence[Example],
    blank: Sequence[Row],
    learn: LearnText,
) -> Iterator[Hypothesis]:
    """Those that give keys of these columns."""
    examples = [example for example in examples if example.label][:EXAMPLES_USED]
    witnessed = {c: [_witness(table, c, e.row, e.label) for e in examples] for c in columns}
    likely = [c for c, found in witnessed.items() if 2 * sum(map(bool, found)) > len(examples)]
    likely.sort(key=lambda column: -mean(w.merit if w else 0 for w in witnessed[column]))
    for column in likely[:COLUMNS_TRIED]:
        pairs = zip(examples, witnessed[column], strict=True)
        wanted = [example._replace(label=found.key) for example, found in pairs if found]
        yield from _refined(table, column, wanted, blank, learn)


def _refined(
    table: LookupTable, column: str, wanted: list[Example], blank: Sequence[Row], learn: LearnText
) -> list[Hypothesis]:
    """A blank row that plainly holds a key which the best program misses is a counterexample."""

    def missed(program: Hypothesis) -> list[Row]:
        keys = zip(blank, program.predict_all(blank), strict=True)
        return [row for row, key in keys if not table.rows([(column, "is loosely", key or "")])]

    best: list[Hypothesis] = []
    for _ in range(ROUNDS):
        programs = [program for program in learn(wanted)[:PROGRAMS_TRIED] if program.columns]
        programs.sort(key=lambda program: len(missed(program)))
        if not programs or (best and len(missed(programs[0])) >= len(missed(best[0]))):
            break
        best = programs[:PROGRAMS_KEPT]
        holding = ((row, _held(table, column, row, "word of")) for row in missed(best[0]))
        row, rows = next((pair for pair in holding if pair[1]), ((), ()))
        if not rows:
            break
        wanted = [*wanted, Example(0, row, _as_written(table.columns[column][rows[0]], row))]
    return best


def _witness(table: LookupTable, column: str, row: Row, label: str) -> _Witness | None:
    """The best among the keys within the row and those beside the label; in a small table, all."""
    keys = table.columns[column]
    beside = [
        found
        for other, cells in table.columns.items()
        if other != column and (len(keys) <= ROWS_COMPARED or label in cells)
        for found in table.rows([(other, "is", label)])[:ROWS_COMPARED]
    ]
    others = range(len(keys)) if len(keys) <= ROWS_COMPARED else _held(table, column, row, "within")
    text, labelled = "".join(map(loosened, row)), set(beside)
    shown = _pairs(text) | {pair for cell in row for pair in _pairs(loosened(cell))}

    def witness(found: int) -> _Witness | None:
        key = loosened(keys[found])
        likeness = len(_pairs(key) & shown) / max(len(_pairs(key)), 1)
        if likeness < LEAST_LIKENESS:
            return None
        values = (cells[found] for other, cells in table.columns.items() if other != column)
        is_in_label = any(len(value) >= SHORTEST_VALUE and value in label for value in values)
        merit = likeness + (key in text) + min(len(key), 20) / 20 + is_in_label
        return _Witness(likeness, merit + (found in labelled), _as_written(keys[found], row))

    witnesses = filter(None, map(witness, beside or others))
    return max(witnesses, key=lambda found: found.merit, default=None)


def _held(table: LookupTable, column: str, row: Row, place: str) -> list[int]:
    """The table's rows whose keys are the longest in each of these cells."""
    relation = f"is the longest {place}"
    return [found for cell in row for found in table.rows([(column, relation, cell)])[:1]]


def _as_written(key: str, row: Sequence[str]) -> str:
    """In the row's own letter case, since the relation can ignore that."""
    for cell in row:
        if (start := cell.lower().find(key.lower())) >= 0:
            return cell[start : start + len(key)]
    return key


def _pairs(text: str) -> set[str]:
    return {text[n : n + 2] for n in range(len(text) - 1)}
