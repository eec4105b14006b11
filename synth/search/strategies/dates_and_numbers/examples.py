"""The examples as the search for dates and numbers sees them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from synth.language.types import Value
from synth.search.problem import Problem
from synth.search.strategies.dates_and_numbers.sketches import (
    Change,
    Evaluated,
    Sketch,
    Writer,
    column,
    evaluate,
)

LONGEST_CELL = 1000
LONGEST_PIECE = 64
LONGEST_SEPARATOR = 12  # between the ends of a range
MOST_RUNS = 120  # of one output: pieces further in are not looked for
CALL_WORK = 5  # of an operator on one row
PARSE_WORK = 12

Texts = tuple[str, ...]  # one for each example

_RUNS = re.compile(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+|.", re.DOTALL)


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
        self._elsewhere: dict[Sketch, tuple[Value, ...]] = {}
        names = problem.grammar.columns.names
        columns = zip(names, zip(*problem.rows, strict=True), strict=False)
        self.columns = [
            Evaluated(column(name), cells)
            for name, cells in columns
            if all(0 < len(cell) <= LONGEST_CELL for cell in cells)
        ]

    def then(self, term: Evaluated, operator: str, *arguments: object) -> Evaluated | None:
        work = PARSE_WORK if isinstance(term.values[0], str) else CALL_WORK
        self.spend(4 + work * len(term.values))
        return term.then(operator, *arguments)

    def changed(self, term: Evaluated, change: Change) -> Evaluated | None:
        result: Evaluated | None = term
        for operator, *arguments in change:
            result = result and self.then(result, operator, *arguments)
        return result

    def elsewhere(self, term: Evaluated) -> tuple[Value, ...]:
        """The term's values on the unlabelled rows."""
        if term.sketch not in self._elsewhere:
            rows, names = self.problem.unlabelled, self.problem.grammar.columns.names
            self.spend(PARSE_WORK * len(rows))
            self._elsewhere[term.sketch] = tuple(evaluate(term.sketch, names, row) for row in rows)
        return self._elsewhere[term.sketch]

    def failures(self, term: Evaluated) -> int:
        return self.elsewhere(term).count(None)

    def bits(self, sketch: Sketch) -> int:
        self.spend(25)
        return self.writer.write(self.problem.sort, sketch)[0]

    def are_pieces(self, texts: Sequence[str]) -> bool:
        return all(text in out.pieces for text, out in zip(texts, self.outputs, strict=True))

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

    def parts_of(
        self, cells: Evaluated, markers: Sequence[str], *operators: str
    ) -> Iterator[Evaluated]:
        """What each of the text operators cuts out at the first of each marker in the cells."""
        for marker in markers:
            if all(marker in cell for cell in cells.values):
                pattern = Evaluated(
                    ("literal_pattern", marker), (re.escape(marker),) * len(cells.values)
                )
                yield from filter(None, (self.then(cells, name, pattern, 0) for name in operators))
