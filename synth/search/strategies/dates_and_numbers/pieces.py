"""Programs that write a date or a number of the inputs as a part of each output."""

import random
import re
from collections.abc import Iterator
from itertools import chain

from synth.language.program import Program
from synth.search.problem import Problem
from synth.search.strategies.dates_and_numbers import number_sources
from synth.search.strategies.dates_and_numbers.date_sources import date_sources, may_hold_date
from synth.search.strategies.dates_and_numbers.dates import DatePieces
from synth.search.strategies.dates_and_numbers.examples import Examples
from synth.search.strategies.dates_and_numbers.numbers import NumberPieces
from synth.search.strategies.dates_and_numbers.proposals import Proposals

SUBSETS, SUBSET_ROWS = 6, 3

_LOOKS_DATED = re.compile(r"(?i)\d:\d|\d ?[ap]\.?m|\d[-/.]\d+[-/.]\d|[a-z]{3},? \d")


def pieces(problem: Problem) -> Iterator[Program | None]:
    """For a few exact examples. The plainest explanations come first."""
    if not all(isinstance(goal, str) and goal for goal in problem.goal):
        return
    examples = Examples(problem)
    proposals = Proposals(examples)
    for stage in _stages(examples, proposals):
        yield from stage
        for sketch in proposals.take():
            yield examples.writer.write(problem.sort, sketch)[1]
        if proposals.explains_all:
            return


def whole_outputs(problem: Problem) -> Iterator[Program | None]:
    """Outputs that are one piece, with all their rivals, deduced from a few rows at a time."""
    rows, draw = range(len(problem.rows)), random.Random(0)
    for _ in range(SUBSETS if len(rows) > SUBSET_ROWS else 1):
        few = problem.narrowed(sorted(draw.sample(rows, min(SUBSET_ROWS, len(rows)))), exact=True)
        for program in pieces(few):
            yield program if program and not few.misses(program) else None
        if problem.progress.best and not problem.misses(problem.progress.best):
            return


def _stages(examples: Examples, proposals: Proposals) -> Iterator[Iterator[None]]:
    """Each stage adds to the proposals. The likelier ones come first."""
    is_dated = all(may_hold_date(output.text) for output in examples.outputs)
    sources = date_sources(examples) if is_dated else []
    dates = [DatePieces(examples, proposals, readings) for readings in sources]
    yield chain.from_iterable(date.as_read() for date in dates)
    numbers = NumberPieces(examples, proposals)
    if numbers.goals:
        yield map(numbers.from_calculation, number_sources.elapsed(examples, sources))
    changed_dates: list[Iterator[None]] = [
        chain.from_iterable(date.as_periods() for date in dates),
        chain.from_iterable(date.as_moved() for date in dates),
    ]
    if _LOOKS_DATED.search(examples.outputs[0].text):
        yield from changed_dates
    amounts = number_sources.number_sources(examples)
    yield chain.from_iterable(map(numbers.from_source, amounts))
    yield from changed_dates  # empty if they ran before
    if numbers.goals:
        yield chain.from_iterable(
            map(numbers.from_source, number_sources.date_parts(examples, sources))
        )
        yield map(numbers.from_calculation, number_sources.combinations(examples, amounts))
