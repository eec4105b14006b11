"""Learn a program from examples, with an error bound that is true.

The names in `__all__` are the public API; everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from synth.errors import InputError, NoProgramError, SynthError, SynthWarning

if TYPE_CHECKING:
    from synth import bounds
    from synth.api import (
        Audit,
        Certificate,
        Grammar,
        Model,
        Program,
        Session,
        Table,
        learn,
        load,
        operator,
    )
    from synth.api.theory import bound, curve

__all__ = [
    "Audit",
    "Certificate",
    "Grammar",
    "InputError",
    "Model",
    "NoProgramError",
    "Program",
    "Session",
    "SynthError",
    "SynthWarning",
    "Table",
    "bound",
    "bounds",
    "curve",
    "learn",
    "load",
    "operator",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that each command loads only what it needs."""
    if name == "bounds":
        return import_module("synth.bounds")
    if name in ("bound", "curve"):
        return getattr(import_module("synth.api.theory"), name)
    if name in __all__:
        return getattr(import_module("synth.api"), name)
    raise AttributeError(f"module 'synth' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
