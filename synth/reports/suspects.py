"""The table of rows that a program misses."""

from collections.abc import Sequence

from synth.learning.examples import Dataset
from synth.learning.result import Result
from synth.learning.scoring import find_misses
from synth.tables import write_table
from synth.tables.layout import unique_names


def write_suspects(
    destination: str, datasets: Sequence[Dataset], results: Sequence[Result]
) -> None:
    """Each miss's line, its column if there are several, its recorded and expected value, and
    then its inputs."""
    has_several = len(datasets) > 1
    rows = (
        (str(miss.line), *[dataset.target] * has_several, miss.recorded, miss.expected or "", *row)
        for dataset, result in zip(datasets, results, strict=True)
        for miss, row in find_misses(dataset, result.hypothesis, result.settings.tolerance)
    )
    names = ("line", *["column"] * has_several, "recorded", "expected", *datasets[0].columns)
    write_table(destination, unique_names(names), rows)
