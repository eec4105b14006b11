"""What a front end needs in order to offer the options, and to refuse bad ones early."""

from synth.api.lookups import file_and_sheet
from synth.language.grammar import DEFAULT_MAX_BITS
from synth.language.library import built_in_grammars, built_in_path
from synth.learning.parallel import cluster
from synth.learning.settings import Sample, Selector, SrmWeights
from synth.tables import check_formats

__all__ = [
    "DEFAULT_MAX_BITS",
    "Sample",
    "Selector",
    "SrmWeights",
    "built_in_grammars",
    "built_in_path",
    "check_formats",
    "cluster",
    "file_and_sheet",
    "is_compiled",
]


def is_compiled() -> bool:
    """Whether the search has its C kernel."""
    from synth.search.bank import Backend, fastest_backend

    return fastest_backend() is Backend.KERNEL
