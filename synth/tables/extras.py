"""Libraries that only some formats need."""

from importlib import import_module
from typing import Any

from synth.errors import InputError


def extra(module: str, name: str, purpose: str) -> Any:
    """The module, which the optional dependency of this name installs."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f'{purpose} needs an extra: pip install "synth-pbe[{name}]"') from None
