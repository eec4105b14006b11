"""The functions that laws are made of. Each takes arrays, to be fitted, or formulas."""

import math
from functools import partial
from typing import Any

import numpy as np

from synth.search.strategies.formulas.floats import ENDLESS
from synth.search.strategies.formulas.formula import ONE, Formula, apply
from synth.search.strategies.formulas.polynomials import Monomial
from synth.search.strategies.formulas.stepwise.regression import IDENTITY, Link, Shape

PI = apply("pi")


def _call(operator: str, *arguments: Any) -> Any:
    is_formula = isinstance(arguments[0], Formula)
    return apply(operator, *arguments) if is_formula else ENDLESS[operator](*arguments)


sin, cos, ln = (partial(_call, name) for name in ("sine", "cosine", "natural_log"))


def exp(power: Any) -> Any:
    """Of a formula that is a multiple of ln(b), a power of b."""
    if isinstance(power, Formula):
        sign = -1 if power.operator == "negate" else 1
        term = Monomial.of(power * sign)
        for log in (factor for factor in term.factors if factor.operator == "natural_log"):
            return apply("real_power", log[1], term.without(log).formula * sign)
    return _call("exponential", power)


SINE, COSINE = Shape(lambda u, k: sin(u * k)), Shape(lambda u, k: cos(u * k))
TANGENT = Shape(lambda u, k: _call("tangent", u * k))
TANH = Shape(lambda u, k: _call("hyperbolic_tangent", u * k))
BINOMIAL = Shape(lambda u, k: 1 + u * k)
LOG, LOG_BINOMIAL = Shape(lambda u, k: ln(u * k)), Shape(lambda u, k: ln(1 + u * k))
GROWTH = Shape(lambda u, k: exp(u * k), is_rate=True)
GAIN = Shape(lambda u, k: exp(u * k) - 1, is_rate=True)
LOGISTIC = Shape(lambda u, k: 1 + exp(u * k), is_rate=True)
COSH = Shape(lambda u, k: exp(u * k) + exp(u * -k), is_rate=True)
SATURATION = Shape(lambda u, k: u / (k + u), is_multiplier=False)
POWER = Shape(partial(_call, "real_power"), is_multiplier=False)


def _angle(name: str, undo: np.ufunc, unit: Formula, size: float) -> Link:
    """An inverse trigonometric function of a product."""
    return Link(lambda y: undo(y * size), lambda x: apply(name, x) * unit, is_product=True)


INVERSES = {"arcsine": np.sin, "arctangent": np.tan, "arccosine": np.cos}
RADIANS = [_angle(name, undo, ONE, 1) for name, undo in INVERSES.items()]
DEGREES = [_angle(name, undo, ONE * 180 / PI, math.pi / 180) for name, undo in INVERSES.items()]
PRODUCT = IDENTITY._replace(is_product=True)
ROOT = Link(np.square, partial(apply, "square_root"))
RECIPROCAL = Link(np.reciprocal, lambda x: ONE / x)
LOGARITHM = Link(np.exp, ln)
