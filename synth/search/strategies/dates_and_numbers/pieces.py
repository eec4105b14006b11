"""Programs that write a date or a number of the inputs as a part of each output."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from synth.language.program import Program
from synth.language.types import Type
from synth.search.problem import Problem
from synth.search.sketches import Sketch
from synth.search.strategies.dates_and_numbers import number_sources
from synth.search.strategies.dates_and_numbers.date_sources import date_sources, may_hold_date
from synth.search.strategies.dates_and_numbers.dates import DatePieces
from synth.search.strategies.dates_and_numbers.examples import Examples
from synth.search.strategies.dates_and_numbers.number_lists import each_number
from synth.search.strategies.dates_and_numbers.numbers import NumberPieces
from synth.search.strategies.dates_and_numbers.proposals import Proposals

SUBSETS, SUBSET_ROWS = 6, 3
MOST_EXACT_ROWS = 12
MOST_MOVED = 6  # dates

_LOOKS_DATED = re.compile(r"(?i)\d:\d|\d ?[ap]\.?m|\d[-/.]\d+[-/.]\d|[a-z]{3},? \d")


def pieces(problem: Problem) -> Iterator[Program | None]:
    """For a few exact examples. The plainest explanations come first."""
    if all(isinstance(goal, str) and goal for goal in problem.goal):
        examples = Examples(problem)
        for sketch in _sketches(examples):
            yield examples.writer.write(problem.sort, sketch).node if sketch else None


def whole_outputs(problem: Problem) -> Iterator[Program | None]:
    """Outputs that are one piece, with all their rivals. Noisy rows are taken a few at a time."""
    rows = [row for row, goal in enumerate(problem.goal) if isinstance(goal, str) and goal]
    size, draw = SUBSET_ROWS if problem.noisy else MOST_EXACT_ROWS, random.Random(0)
    has_empty = "" in problem.goal
    for _ in range(SUBSETS if len(rows) > size else bool(rows)):
        few = problem.narrowed(sorted(draw.sample(rows, min(size, len(rows)))), exact=True)
        examples = Examples(few)
        for sketch in _sketches(examples):
            yield _completed(examples, sketch, allows_empty=has_empty) if sketch else None
        if problem.progress.best and not problem.misses(problem.progress.best):
            return


def _completed(examples: Examples, sketch: Sketch, *, allows_empty: bool) -> Program | None:
    """The piece between the words and signs that every output has around it, if that is all."""
    problem, write = examples.problem, examples.writer.write
    piece = write(problem.sort, sketch)[1]
    texts = problem.values(piece) if piece else ("",)
    if not all(texts):
        return None
    (before, after), *others = {
        goal.partition(text)[::2] for goal, text in zip(problem.goal, texts, strict=True)
    }
    if others or not examples.are_parts(texts) or re.search(r"\d", before + after):
        return None
    sketch = ("concat", sketch, after) if after else sketch
    sketch = ("concat", before, sketch) if before else sketch
    whole: Program | None = write(
        problem.sort, ("or_else", sketch, "") if allows_empty else sketch
    )[1]
    return whole


def _sketches(examples: Examples) -> Iterator[Sketch | None]:
    yield from each_number(examples, _whole_sketches)
    proposals = Proposals(examples)
    for stage in _stages(examples, proposals):
        yield from stage
        yield from proposals.take()
        if proposals.explains_all:
            return


def _whole_sketches(problem: Problem) -> Iterator[Sketch | None]:
    examples = Examples(problem)
    proposals = Proposals(examples)
    numbers = NumberPieces(examples, proposals)
    yield from chain(*map(numbers.from_source, numbers.amounts))
    yield from (sketch for sketch in proposals.take() if examples.values(sketch) == problem.goal)


def _stages(examples: Examples, proposals: Proposals) -> Iterator[Iterable[None]]:
    """Each stage adds to the proposals. The likelier ones come first."""
    lead = examples.outputs[0].text
    is_dated = all(may_hold_date(output.text) for output in examples.outputs)
    sources = date_sources(examples) if is_dated else []
    dates = [DatePieces(examples, proposals, readings) for readings in sources]
    yield chain.from_iterable(chain(date.as_read(), date.as_fiscal()) for date in dates)
    numbers = NumberPieces(examples, proposals)
    spans = list(number_sources.elapsed(examples, sources)) if numbers.goals else []
    yield map(numbers.from_calculation, spans)
    changed_dates: list[Iterator[None]] = [
        chain.from_iterable(date.as_periods() for date in dates),
        chain.from_iterable(date.as_moved() for date in dates),
    ]
    if _LOOKS_DATED.search(lead) or re.search(r"\d{8}|day\b", lead):
        yield from changed_dates
        yield chain.from_iterable(date.as_scheduled(numbers.amounts) for date in dates[:MOST_MOVED])
    yield chain(*map(numbers.from_source, numbers.amounts), _described(examples, proposals))
    yield from changed_dates  # empty if they ran before
    if numbers.goals:
        yield chain(*map(numbers.from_source, number_sources.date_parts(examples, sources)))
    if numbers.open_goals():
        yield from numbers.calculated(sources, spans)


def _described(examples: Examples, proposals: Proposals) -> Iterator[None]:
    """What a reader says of a cell, such as its currency or its check digit."""
    for cells in examples.columns:
        for term in examples.read(cells, Type.TEXT):
            is_check = len(term.values[0]) == 1 and term.values[0].isalnum()
            if is_check and len(set(term.values)) == 1:  # any digit is some scheme's
                continue
            pairs = zip(examples.problem.goal, term.values, strict=True)
            if all(goal.endswith(text) if is_check else text in goal for goal, text in pairs):
                proposals.add(term.values, term.sketch)
        yield
