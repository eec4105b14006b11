"""Signs that `learn` is reading a table otherwise than its owner does."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from synth.learning.examples import Dataset
from synth.learning.result import Result
from synth.learning.settings import Sample
from synth.wording import lines_text

ROWS_EXAMINED = 1000


def likelier_target(dataset: Dataset) -> Iterator[str]:
    """A warning of an input that is filled in at the top only, where the output has no blank."""
    if later := dataset.passed_over:
        yield f"learning {dataset.target!r}, filled before; to fill {later!r}, give --target"
        return
    records = list(islice(dataset.records(), ROWS_EXAMINED))
    if any(label is None for _, _, label in records):
        return
    for position, name in enumerate(dataset.columns):
        runs = [filled for filled, _ in groupby(bool(row[position]) for _, row, _ in records)]
        if runs == [True, False]:
            yield f"learning the last column, {dataset.target!r}; to fill {name!r}, give --target"
            return


def aside_warnings(asides: Mapping[int, str]) -> Iterator[str]:
    """One for each kind of row that was left out of a table's data."""
    for kind in dict.fromkeys(asides.values()):
        lines = [line for line, own in asides.items() if own == kind]
        subject = f"{lines_text(lines)} {'each look' if len(lines) > 1 else 'looks'}"
        yield f"{subject} like {kind}, which is neither learned from nor filled"


def unmeant_examples(result: Result) -> Iterator[str]:
    """Typed examples are all fitted, so a row that was never meant as one bends the program."""
    if result.sample is not Sample.TYPED:
        return
    if totals := result.survey.not_data & {example.line for example in result.survey.shuffled}:
        yield (
            f"line {min(totals)} looks like a row of totals, but counts as an example. If it is "
            "none, remove it and learn again"
        )
    if spaces := [example.line for example in result.survey.shuffled if example.label.isspace()]:
        yield (
            f"the output on line {min(spaces)} is only white space, and counts as an example. "
            "Empty the cell to have it filled"
        )
