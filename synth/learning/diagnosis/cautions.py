"""Signs that a program is not the whole story, or that its rows were not drawn at random."""

import math
from collections import Counter
from collections.abc import Iterator

from synth.learning.result import Result
from synth.learning.settings import Sample

FEWEST_COPIED = 10  # the counts of this many distinct rows share a factor once in 500 samples
FEWEST_LEFT_BLANK = 10


def cautions(result: Result) -> list[str]:
    found = list(_signs_of_bias(result)) if result.sample is Sample.RANDOM else []
    if cause := result.cause:
        found.append(
            f"the misses share a cause: {cause.misses:,} of the {cause.misses_examined:,} examined "
            f"are where {cause.where}, against {cause.fits:,} of {cause.fits_examined:,} rows "
            "that fit. That looks like a missing rule, not wrong labels"
        )
    if tables := result.task.dsl.tables:
        from synth.learning.lookups.absence import duplicate_keys

        found += duplicate_keys(result.hypothesis, tables)
    return [*found, *result.task.dsl.complaints()]


def _signs_of_bias(result: Result) -> Iterator[str]:
    table = result.survey
    is_guessed = result.settings.sample is None
    if is_guessed and table.runs == 2 and table.blank >= FEWEST_LEFT_BLANK:
        yield (
            "the labelled rows are all at one end of the table. If it is sorted, or changes over "
            "time, the bound says nothing of the blank rows. Settle it with --sample"
        )
    repeats = Counter((example.row, example.label) for example in table.shuffled)
    if len(repeats) >= FEWEST_COPIED and (copies := math.gcd(*repeats.values())) > 1:
        yield (
            f"every row occurs a multiple of {copies:,} times. If those are copies, and not "
            "separate observations, the bound is too low: remove them and learn again"
        )
