"""Planning figures: how many random examples a class calls for, before any is drawn."""

import math
from typing import Any

from synth import bounds
from synth.errors import InputError
from synth.language.counting import ClassSize
from synth.language.grammar import Grammar
from synth.learning.planning.capacity import vc_dimension
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics


def planning_figures(
    size: ClassSize, dimension: int | None, epsilon: float, delta: float
) -> dict[str, Any]:
    programs = max(size.programs, 1)
    figures = {
        "class_size_log2": math.log2(programs),
        "class_size_exact": size.exact,
        "sample_bound": bounds.finite_m(programs, epsilon, delta),
    }
    if dimension is None:
        return figures
    rows = bounds.vc_realizable_m(dimension, epsilon, delta)
    return figures | {"vc_dimension": dimension, "vc_sample_bound": rows}


def vc_dimension_of(dsl: Dsl, grammar: Grammar) -> int | None:
    try:
        operators = dsl.operators
    except InputError:  # a grammar can be counted without meanings, but has no known dimension
        return None
    return None if dsl.functions or dsl.tables else vc_dimension(Semantics(grammar, operators))
