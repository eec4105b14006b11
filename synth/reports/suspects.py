"""The table of rows that a program misses."""

from synth.learning.examples import Dataset
from synth.learning.result import Result
from synth.learning.scoring import find_misses
from synth.tables import write_table
from synth.tables.layout import unique_names


def write_suspects(destination: str, dataset: Dataset, result: Result) -> None:
    """Each row's line, recorded and expected value, and then its inputs."""
    misses = find_misses(dataset, result.hypothesis, result.settings.tolerance)
    rows = ((str(m.line), m.recorded, m.expected or "", *row) for m, row in misses)
    write_table(destination, unique_names(("line", "recorded", "expected", *dataset.columns)), rows)
