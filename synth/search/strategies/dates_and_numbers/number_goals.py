"""The numbers that the outputs show, each with the ways in which it may have been written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from synth.language.types import Row
from synth.operators.numerals.measures import minor_count
from synth.operators.numerals.reading import numeral_pattern
from synth.operators.roles import Role
from synth.search.strategies.dates_and_numbers import number_formats
from synth.search.strategies.dates_and_numbers.examples import (
    LONGEST_CELL,
    LONGEST_SEPARATOR,
    Change,
    Evaluated,
    Examples,
    Texts,
)
from synth.search.strategies.dates_and_numbers.number_changes import NumberChanges
from synth.search.strategies.dates_and_numbers.number_formats import Target

LARGEST = 10**18
SPELLINGS: tuple[Change, ...] = tuple(
    (*hyphens, *case)
    for hyphens in ((), (("replace", ("literal_pattern", "-"), " "),))
    for case in ((), (("lower",),), (("upper",),), (("capitalize",),), (("title",),))
)


class Goal:
    """A number in each output, which one of some calls may write."""

    def __init__(
        self,
        examples: Examples,
        changes: NumberChanges,
        calls: Sequence[tuple[object, ...]] = (),
    ) -> None:
        self.examples, self.changes, self._calls = examples, changes, calls
        self.is_copied = False
        """Whether every input holds the numeral as it stands, which needs no explaining."""
        self.is_explained = False
        self.lead = ""  # its text in the first output, if that is known

    def writings(self, term: Evaluated) -> Iterator[tuple[Change, Texts]]:
        """The calls that write the term's numbers as this goal, and the texts that they give."""
        for call in self._calls:
            yield from spellings(self.examples, term, call)


class NumeralGoal(Goal):
    """One that is written in digits, by a format."""

    def __init__(self, examples: Examples, target: Target) -> None:
        super().__init__(examples, NumberChanges(target.values))
        self.target, self.lead = target, target.numerals[0]["whole"]
        pairs = zip(target.numerals, examples.problem.rows, strict=True)
        self.is_copied = all(numeral[0] in _numerals(row) for numeral, row in pairs)

    @cached_property
    def formats(self) -> dict[str, Texts]:
        return number_formats.formats(self.examples, self.target)

    def writings(self, term: Evaluated) -> Iterator[tuple[Change, Texts]]:
        for layout, texts in self._fitting_formats(term).items():
            written = self.examples.then(term, "format_number", layout)
            if written and written.values == texts:
                yield (("format_number", layout),), texts

    def _fitting_formats(self, term: Evaluated) -> dict[str, Texts]:
        """Whole numbers that needed no rounding are no reason to round others."""
        if max(self.target.places) or term.values != self.target.values:
            return self.formats
        keeps_places = any(n % 1 for n in self.examples.elsewhere(term) if n and abs(n) < LARGEST)
        return {
            layout: texts
            for layout, texts in self.formats.items()
            if (".*" in layout or ",*" in layout) == keeps_places
        }


def goals(examples: Examples) -> list[Goal]:
    numerals = [NumeralGoal(examples, target) for target in number_formats.targets(examples)]
    in_two = (_in_two(examples, *pair) for pair in pairwise(numerals))
    return [*filter(None, in_two), *numerals, *_witnessed(examples)]


def spellings(
    examples: Examples, term: Evaluated, call: tuple[object, ...]
) -> Iterator[tuple[Change, Texts]]:
    """The call, in each case of letters that makes its texts a part of the outputs."""
    written = examples.changed(term, (call,))
    lead = written and re.sub(r"\W", "", written.values[0]).lower()
    if written and lead is not None and lead in examples.letters:
        seen = set()
        for spelling in SPELLINGS if re.search("[a-z]", lead) else SPELLINGS[:1]:
            spelled = examples.changed(written, spelling)
            if spelled and spelled.values not in seen and examples.are_parts(spelled.values):
                seen.add(spelled.values)
                yield (call, *spelling), spelled.values


def _in_two(examples: Examples, major: NumeralGoal, minor: NumeralGoal) -> Goal | None:
    """One quantity in two parts, such as feet and inches."""
    pairs = zip(major.target.numerals, minor.target.numerals, strict=True)
    separator, *others = {first.string[first.end() : second.start()] for first, second in pairs}
    size = not others and len(separator) <= LONGEST_SEPARATOR and minor_count(separator)
    if not size or any(major.target.places) or major.is_copied:
        return None
    parts = zip(major.target.values, minor.target.values, strict=True)
    values = [whole * size + rest.copy_sign(whole) for whole, rest in parts]
    calls = [("format_in_two", size, separator, layout) for layout in minor.formats]
    goal = Goal(examples, NumberChanges(values), calls)
    goal.lead = major.lead
    return goal


def _witnessed(examples: Examples) -> Iterator[Goal]:
    """The numbers in other notations, read back by their writers' witnesses."""
    for writer in examples.playing(Role.WRITER):
        if writer.witnesses and (witness := writer.witnesses[0]):
            with suppress(ArithmeticError, TypeError, ValueError):  # not in every output
                if calls := examples.calls(writer, examples.all_outputs, 0):
                    values = [Decimal(*witness(out.text) or ()) for out in examples.outputs]
                    yield Goal(examples, NumberChanges(values, is_exact=False), calls)


def _numerals(row: Row) -> list[str]:
    return [
        match[0] for cell in row for match in numeral_pattern(".").finditer(cell[:LONGEST_CELL])
    ]
