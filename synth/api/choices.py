"""What a front end needs in order to offer the options, and to refuse bad ones early."""

import os
import re
from pathlib import Path

from synth.language.grammar import DEFAULT_MAX_BITS
from synth.language.library import built_in_grammars, built_in_path
from synth.learning.parallel import cluster
from synth.learning.settings import Sample, Selector, SrmWeights

__all__ = [
    "DEFAULT_MAX_BITS",
    "Sample",
    "Selector",
    "SrmWeights",
    "built_in_grammars",
    "built_in_path",
    "check_formats",
    "check_plot",
    "cluster",
    "file_and_sheet",
    "is_compiled",
]


def file_and_sheet(source: str | os.PathLike[str]) -> tuple[str, str | None]:
    """`BOOK.xlsx:Sheet`. No sheet has a colon in its name."""
    path = os.fspath(source)
    match = re.fullmatch(r"(.*\.xls[xm]):([^:]+)", path, re.IGNORECASE)
    return (match[1], match[2]) if match and not Path(path).exists() else (path, None)


def check_formats(*destinations: str | None) -> None:
    """Refuse an unsupported extension before the work that would be written there."""
    from synth import tables

    tables.check_formats(*destinations)


def check_plot(destination: str) -> None:
    """The same for a picture, which also needs matplotlib."""
    from synth.reports import curve_plot

    curve_plot.check_plot(destination)


def is_compiled() -> bool:
    """Whether the search has its C kernel."""
    from synth.search.bank import Backend, fastest_backend

    return fastest_backend() is Backend.KERNEL
