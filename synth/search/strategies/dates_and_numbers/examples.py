"""The examples as the search for dates and numbers sees them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import repeat
from typing import Any, NamedTuple

from synth.language.types import Type, Value
from synth.operators.columnwise import over_columns
from synth.operators.declaration import DECLARED, Operator
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.problem import Problem
from synth.search.sketches import Sketch, Writer, column

LONGEST_CELL = 1000
LONGEST_PIECE = 64
LONGEST_SEPARATOR = 12  # between the ends of a range
MOST_RUNS = 120  # of one output: pieces further in are not looked for
CALL_WORK = 5  # of an operator on one row
PARSE_WORK = 12
CUE_WORK = 0.02  # for each character
MOST_CUED = 4000  # characters of a column

Texts = tuple[str, ...]  # one for each example
Change = tuple[tuple[Any, ...], ...]  # operators to apply in turn, each with its other arguments

_RUNS = re.compile(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+|.", re.DOTALL)


class Evaluated(NamedTuple):
    """A sketch with its values on the examples."""

    sketch: Any  # or a literal
    values: tuple[Value, ...]


Readings = list[Evaluated]
"""Ways to read the same values from the examples, which differ on other rows; likeliest first."""


class Output:
    """A piece starts and ends where a run of digits or a word does."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.edges = [0, *(run.end() for run in _RUNS.finditer(text))][:MOST_RUNS]

    @cached_property
    def pieces(self) -> frozenset[str]:
        edges = self.edges
        return frozenset(
            self.text[start:end]
            for index, start in enumerate(edges)
            for end in edges[index + 1 :]
            if end - start <= LONGEST_PIECE
        )

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """Every text that a piece starts with."""
        longest = (self.text[start : start + LONGEST_PIECE] for start in self.edges)
        return frozenset(text[: end + 1] for text in longest for end in range(len(text)))


class Examples:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.spend = problem, problem.budget.spend
        self.outputs = [Output(goal) for goal in problem.goal]
        self.writer = Writer(problem.semantics)
        self._values = cache(self._evaluate)
        names = problem.grammar.columns.names
        columns = zip(names, zip(*problem.rows, strict=True), strict=False)
        self.all_columns = [
            Evaluated(column(name), cells)
            for name, cells in columns
            if all(len(cell) <= LONGEST_CELL for cell in cells)
        ]
        self.columns = [cells for cells in self.all_columns if all(cells.values)]
        self.all_outputs = "\n".join(problem.goal)
        self.letters = re.sub(r"\W", "", problem.goal[0]).lower()  # and digits, of the first
        cued = [(-p.weight, o.name) for p, o in problem.semantics.operators.items() if o.cues]
        self._cued = [DECLARED[name] for _, name in sorted(cued)]

    def playing(self, role: Role) -> list[Operator]:
        """The grammar's readers, or its writers, the commonest first."""
        return [operator for operator in self._cued if role in operator.roles]

    def calls(self, operator: Operator, texts: str, *number: Value) -> list[tuple[object, ...]]:
        """Its name with each of the options that its cues suggest."""
        self.spend(5 + CUE_WORK * len(texts))
        with suppress(ArithmeticError, ValueError):  # a number that it cannot write
            cued = operator.cues(texts, *number) if operator.cues else ()
            return [(operator.name, *options) for options in cued]
        return []

    def read(self, cells: Evaluated, *kinds: Type) -> Iterator[Evaluated]:
        """The cells, by each reader of these kinds of value that the column suggests."""
        texts = "\n".join([*cells.values, *filter(None, self.elsewhere(cells))])[:MOST_CUED]
        for reader in self.playing(Role.READER):
            if reader.returns in kinds:
                yield from self.each(cells, self.calls(reader, texts))

    def fullest(self, readings: Sequence[Evaluated]) -> Evaluated:
        """Of readings that agree on the examples, one that reads the most of the other rows."""
        return readings[0] if len(readings) == 1 else min(self.distinct(readings), key=self._unread)

    def _unread(self, term: Evaluated) -> tuple[int, bool]:
        return self.failures(term), Role.QUANTITY not in DECLARED[term.sketch[0]].roles

    def joined(self, left: Evaluated, right: Evaluated) -> Evaluated | None:
        """Two texts, with a space between."""
        spaced = self.then(Evaluated(" ", (" ",) * len(right.values)), "concat", right)
        return spaced and self.then(left, "concat", spaced)

    def then(self, term: Evaluated, operator: str, *arguments: object) -> Evaluated | None:
        work = PARSE_WORK if isinstance(term.values[0], str) else CALL_WORK
        self.spend(4 + work * len(term.values))
        others = [a.values if isinstance(a, Evaluated) else repeat(_fixed(a)) for a in arguments]
        values = attempt(tuple, map(DECLARED[operator].meaning, term.values, *others))
        if values is None or None in values:
            return None
        return Evaluated(applied(term.sketch, ((operator, *arguments),)), values)

    def each(self, term: Evaluated, calls: Iterable[tuple[Any, ...]]) -> Iterator[Evaluated]:
        """The results of those calls that fail on no example."""
        return filter(None, (self.then(term, *call) for call in calls))

    def changed(self, term: Evaluated, change: Change) -> Evaluated | None:
        result: Evaluated | None = term
        for operator, *arguments in change:
            result = result and self.then(result, operator, *arguments)
        return result

    def elsewhere(self, term: Evaluated) -> tuple[Value, ...]:
        """The term's values on the unlabelled rows."""
        return self._values(term.sketch, False)

    def _evaluate(self, sketch: Sketch, labelled: bool) -> tuple[Value, ...]:
        rows = self.problem.rows if labelled else self.problem.unlabelled
        if not (rows and columns_of(sketch)):
            return (_fixed(sketch),) * len(rows) if rows else ()
        if not sketch[0]:
            position = self.problem.grammar.columns.names.index(sketch[1])
            return tuple([row[position] for row in rows])
        operator, rest = DECLARED[sketch[0]], sketch[1:]
        columns = [self._values(a, labelled) if type(a) is tuple else [a] * len(rows) for a in rest]
        self.spend(len(rows) * (PARSE_WORK if operator.takes[0] is Type.TEXT else CALL_WORK / 2))
        return over_columns(operator.meaning, operator.strict)(columns)

    def distinct(self, readings: Sequence[Evaluated]) -> list[Evaluated]:
        """One reading for each behaviour on the unlabelled rows."""
        kept: dict[object, Evaluated] = {}
        for term in readings:
            kept.setdefault(self.elsewhere(term) if len(readings) > 1 else (), term)
        return list(kept.values())

    def values(self, sketch: Sketch) -> tuple[Value, ...]:
        return self._values(sketch, True)

    def failures(self, term: Evaluated) -> int:
        return self.elsewhere(term).count(None)

    def bits(self, sketch: Sketch) -> int:
        self.spend(25)
        return self.writer.write(self.problem.sort, sketch)[0]

    def are_pieces(self, texts: Sequence[str]) -> bool:
        return all(text in out.pieces for text, out in zip(texts, self.outputs, strict=True))

    def are_parts(self, texts: Sequence[str]) -> bool:
        """Unlike a piece, a part may end anywhere."""
        return all(map(str.__contains__, self.problem.goal, texts))

    def separator(self, starts: Texts, ends: Texts) -> str | None:
        """The text that joins each start to its end as a piece of the output."""
        lead = self.outputs[0]
        self.spend(len(lead.edges))
        for edge in lead.edges:
            if lead.text.startswith(starts[0], edge):
                rest = lead.text[edge + len(starts[0]) :]
                separator = rest[: max(0, rest.find(ends[0], 1, LONGEST_SEPARATOR + len(ends[0])))]
                joined = [a + separator + b for a, b in zip(starts, ends, strict=True)]
                if separator and self.are_pieces(joined):
                    return separator
        return None

    def after_each(self, cells: Evaluated, markers: Sequence[str]) -> Iterator[Evaluated]:
        for marker in markers:
            if all(marker in cell for cell in cells.values):
                yield from filter(None, [self.then(cells, "after", ("literal_pattern", marker), 0)])


def grouped(terms: Iterable[Evaluated]) -> dict[object, Readings]:
    by_values: dict[object, Readings] = {}
    for term in terms:
        by_values.setdefault(term.values, []).append(term)
    return by_values


def applied(sketch: Sketch, change: Change) -> Sketch:
    for operator, *arguments in change:
        sketch = (operator, sketch, *[a.sketch if type(a) is Evaluated else a for a in arguments])
    return sketch


def columns_of(sketch: Any) -> frozenset[str]:
    if not isinstance(sketch, tuple):
        return frozenset()
    return frozenset().union(*map(columns_of, sketch[1:])) if sketch[0] else frozenset(sketch[1:2])


def _fixed(sketch: Any) -> Value:
    """The value of a literal, or of a sketch that reads no column."""
    if not isinstance(sketch, tuple):
        return sketch
    return attempt(DECLARED[sketch[0]].meaning, *map(_fixed, sketch[1:]))
