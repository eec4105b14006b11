"""Functions that are computed in doubles. A database raises an error where they would fail."""

from decimal import ROUND_HALF_EVEN

from synth.export.sql.dialects.base import Sql, cases, when
from synth.export.sql.forms.declaration import form
from synth.export.sql.operands import Number
from synth.operators.transcendental import KEPT_DIGITS, LARGEST_SIZE

OUT_OF_RANGE = 3 * LARGEST_SIZE  # e to this power is too large to keep, yet does not overflow


def _double(sql: Sql, number: str) -> str:
    return sql.let(f"CAST({sql.decimals.text(number)} AS double precision)", "double")


def _kept(sql: Sql, double: str) -> str:
    double = sql.let(double, "double")
    digits = cases(
        [
            (f"abs({double}) <= 1e-{LARGEST_SIZE}", "'0'"),
            (f"abs({double}) < 1e{LARGEST_SIZE}", f"CAST({double} AS text)"),
        ]
    )
    return sql.decimals.significant(sql.decimals.from_text(digits), KEPT_DIGITS, ROUND_HALF_EVEN)


def _in_range(logarithm: str, power: str) -> str:
    return cases(
        [(f"{logarithm} < -{OUT_OF_RANGE}", "0"), (f"{logarithm} < {OUT_OF_RANGE}", power)]
    )


@form()
def exponential(sql: Sql, number: Number) -> Number:
    x = _double(sql, number)
    return _kept(sql, _in_range(x, f"exp({x})"))


@form()
def real_power(sql: Sql, base: Number, exponent: Number) -> Number:
    x, y = _double(sql, base), _double(sql, exponent)
    is_real = f"{x} > 0 OR {x} < 0 AND {y} = floor({y})"
    logarithm = sql.let(f"{y} * ln(abs({when(is_real, x)}))", "logarithm")
    of_zero = cases([(f"{y} > 0", "0"), (f"{y} = 0", "1")])
    return _kept(sql, when(f"{x} = 0", of_zero, _in_range(logarithm, f"power({x}, {y})")))


def _declare(name: str, function: str, domain: str = "") -> None:
    @form(name)
    def applied(sql: Sql, number: Number) -> Number:
        x = _double(sql, number)
        return _kept(sql, f"{function}({when(domain.format(x), x) if domain else x})")


_declare("natural_log", "ln", "{} > 0")
_declare("common_log", "log10", "{} > 0")
_declare("sine", "sin")
_declare("cosine", "cos")
_declare("tangent", "tan")
_declare("arcsine", "asin", "abs({}) <= 1")
_declare("arccosine", "acos", "abs({}) <= 1")
_declare("arctangent", "atan")
_declare("hyperbolic_tangent", "tanh")
