"""Planning figures: how many random examples a class calls for, before any is drawn."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from synth import bounds
from synth.bounds.finite import agnostic_rows
from synth.errors import InputError
from synth.language.counting import PATIENT, ClassSize, class_size
from synth.language.grammar import Grammar, Limits
from synth.learning.planning.capacity import union_dimensions, vc_dimension
from synth.learning.planning.class_sizes import floor_log2, log2
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics

SRM_CLASSES_LISTED = 5
MOST_DIMENSIONS = 100_000


class Class(NamedTuple):
    """What is known of a class: how many programs it has, its VC dimension, or both."""

    size: Decimal | None = None
    is_exact: bool = True  # otherwise `size` is an upper bound
    dimension: int | None = None
    unions: Callable[[int], int] | None = None  # the dimension of its unions of so many shapes

    def sample_sizes(self, epsilon: float, delta: float) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        if self.size is not None:
            bits = log2(self.size)
            figures |= {
                "class_size_log2": float(bits),
                "class_size_exact": self.is_exact,
                "sample_bound": bounds.occam_m(float(bits), epsilon, delta),
                "agnostic_sample_bound": agnostic_rows(float(bits), epsilon, delta),
                "mistake_bound": floor_log2(self.size),
            }
        if (dimension := self.dimension) is not None:
            if dimension > MOST_DIMENSIONS:
                raise InputError(f"--vc-dimension may be at most {MOST_DIMENSIONS:,}")
            figures |= {
                "vc_dimension": dimension,
                "vc_sample_bound": bounds.vc_realizable_m(dimension, epsilon, delta),
                "vc_agnostic_sample_bound": bounds.vc_agnostic_m(dimension, epsilon / 2, delta),
            }
        if self.unions:
            dimensions = {n: self.unions(n) for n in range(1, SRM_CLASSES_LISTED + 1)}
            figures["srm_classes"] = [
                {
                    "shapes": n,
                    "vc_dimension": d,
                    "sample_bound": bounds.srm_vc_square_m(d, n, epsilon, delta),
                }
                for n, d in dimensions.items()
            ]
        return figures

    def error_bounds(self, rows: int, misses: int, delta: float) -> dict[str, Any]:
        """Each spends all of δ. Those for no misses are left out where there are some."""
        figures: dict[str, Any] = {"rows": rows, "misses": misses}
        if self.size is not None:
            bits = float(log2(self.size))
            figures["agnostic_error_bound"] = bounds.occam_hoeffding(bits + 1, rows, misses, delta)
            if not misses:
                figures["finite_error_bound"] = bounds.occam_realizable(bits, rows, delta)
        if (dimension := self.dimension) is not None:
            figures["vc_agnostic_error_bound"] = bounds.vc_agnostic(dimension, rows, misses, delta)
            if not misses:
                figures["vc_error_bound"] = bounds.vc_realizable(dimension, rows, delta)
        return figures


def class_of(dsl: Dsl, grammar: Grammar, limits: Limits) -> Class:
    programs, is_exact = class_size(grammar, limits, PATIENT)
    if not programs:
        raise InputError(f"{dsl.syntax.name} has no program within these limits")
    dimension, unions = vc_dimension_of(dsl, grammar), union_dimensions_of(dsl, grammar)
    return Class(Decimal(programs), is_exact, dimension, unions)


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
    semantics = _built_in_semantics(dsl, grammar)
    return vc_dimension(semantics) if semantics else None


def union_dimensions_of(dsl: Dsl, grammar: Grammar) -> Callable[[int], int] | None:
    semantics = _built_in_semantics(dsl, grammar)
    return union_dimensions(semantics) if semantics else None


def _built_in_semantics(dsl: Dsl, grammar: Grammar) -> Semantics | None:
    try:
        operators = dsl.operators
    except InputError:  # a grammar can be counted without meanings, but has no known dimension
        return None
    return None if dsl.functions or dsl.tables else Semantics(grammar, operators)
