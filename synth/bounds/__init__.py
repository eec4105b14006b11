"""Learning theory as pure functions, a module for each result.

An error bound holds with probability at least 1−δ over the draw of the rows, under the
assumptions its module states. Bounds and sample sizes are rounded up, and error bounds are
capped at 1. In the formulas, m is `rows`, k `misses`, H `class_size` and d `dimension`; lg is the
logarithm to base 2, and U is `binomial_upper`. NumPy's numbers are taken as Python's. An
argument of another type, or out of range, raises `InputError`.
"""

from synth.bounds.binomial import binomial_upper
from synth.bounds.description_length import class_payload, mdl
from synth.bounds.finite import agnostic_eps, agnostic_m, finite_eps, finite_m
from synth.bounds.finite_table import transductive
from synth.bounds.headline import HEADLINE_CLAIMS, headline_occam, headline_prefixes, headline_stage
from synth.bounds.held_out import compression, holdout
from synth.bounds.occam import (
    occam_exact,
    occam_hoeffding,
    occam_lecture,
    occam_m,
    occam_realizable,
)
from synth.bounds.online import halving, weighted_majority
from synth.bounds.sequential import streak, streak_eps, tolerant
from synth.bounds.srm import (
    srm_geometric,
    srm_geometric_m,
    srm_square,
    srm_square_m,
    srm_vc_geometric,
    srm_vc_geometric_m,
    srm_vc_square,
    srm_vc_square_m,
)
from synth.bounds.vc import sauer, vc_agnostic, vc_agnostic_m, vc_realizable, vc_realizable_m

__all__ = [
    "HEADLINE_CLAIMS",
    "agnostic_eps",
    "agnostic_m",
    "binomial_upper",
    "class_payload",
    "compression",
    "finite_eps",
    "finite_m",
    "halving",
    "headline_occam",
    "headline_prefixes",
    "headline_stage",
    "holdout",
    "mdl",
    "occam_exact",
    "occam_hoeffding",
    "occam_lecture",
    "occam_m",
    "occam_realizable",
    "sauer",
    "srm_geometric",
    "srm_geometric_m",
    "srm_square",
    "srm_square_m",
    "srm_vc_geometric",
    "srm_vc_geometric_m",
    "srm_vc_square",
    "srm_vc_square_m",
    "streak",
    "streak_eps",
    "tolerant",
    "transductive",
    "vc_agnostic",
    "vc_agnostic_m",
    "vc_realizable",
    "vc_realizable_m",
    "weighted_majority",
]
