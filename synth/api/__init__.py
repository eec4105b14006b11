"""The public names, which join the parts. Import them from `synth`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synth.api.auditing import Audit
    from synth.api.grammar import Grammar, Program
    from synth.api.learning import learn
    from synth.api.model import Model, load
    from synth.api.session import Session
    from synth.api.table import Table
    from synth.learning.certification.certificate import Certificate
    from synth.operators.user import operator

_HOMES = {
    "Audit": "api.auditing",
    "Certificate": "learning.certification.certificate",
    "Grammar": "api.grammar",
    "Model": "api.model",
    "Program": "api.grammar",
    "Session": "api.session",
    "Table": "api.table",
    "learn": "api.learning",
    "load": "api.model",
    "operator": "operators.user",
}

__all__ = [
    "Audit",
    "Certificate",
    "Grammar",
    "Model",
    "Program",
    "Session",
    "Table",
    "learn",
    "load",
    "operator",
]


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"synth.{_HOMES[name]}"), name)
