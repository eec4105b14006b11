"""Every built-in operator, by name."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

import synth.operators
from synth.operators.declaration import DECLARED, Operator

MEANINGS_VERSION = 1
"""Saved with each model. A released operator never changes its meaning: add a new name."""

RARELY_NEEDED = ("synth.operators.trials.", "synth.operators.fixed_point")  # they declare none


@cache
def built_in_operators() -> Mapping[str, Operator]:
    for module in pkgutil.walk_packages(synth.operators.__path__, "synth.operators."):
        if not module.name.startswith(RARELY_NEEDED):
            import_module(module.name)
    return DECLARED
