"""The size of a class as a lecturer writes it: `3^10+1`, `2^1000000000`, or so many characters."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from typing import Any

from synth.errors import InputError

LONGEST_TEXT = 1000
LARGEST_FACTORIAL = 10_000
LARGEST_LOG2 = 10**15
_EXACT = Context(prec=2 * LONGEST_TEXT, Emax=MAX_EMAX, Emin=MIN_EMIN)
_LOGARITHMS = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN)
_OPERATORS: dict[type, Callable[[Any, Any], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_SIGNS = str.maketrans({"^": "**", "×": "*", "·": "*", "−": "-", ",": "", "_": "", " ": ""})
_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:[eE][0-9]+)?"


def evaluated(text: str | int) -> Decimal:
    """Exact up to 2,000 digits, and to that many beyond."""
    if isinstance(text, int):
        return Decimal(text) if text > 0 else evaluated(str(text))
    numbers: list[str] = []

    def named(match: re.Match[str]) -> str:
        numbers.append(match[0])
        return f"n{len(numbers) - 1}"

    def value(node: ast.expr) -> Decimal:
        if isinstance(node, ast.Name):
            return _number(numbers[int(node.id[1:])])
        if not isinstance(node, ast.BinOp):
            raise ValueError
        left, right = value(node.left), value(node.right)
        if isinstance(node.op, ast.Pow) and right != right.to_integral_value():
            raise ValueError
        return _OPERATORS[type(node.op)](left, right)

    plain = text.strip().translate(_SIGNS)
    try:
        if len(plain) > LONGEST_TEXT or not re.fullmatch(r"[-+*/()!.0-9eE]+", plain):
            raise ValueError
        with localcontext(_EXACT):
            size = value(ast.parse(re.sub(f"{_NUMBER}!?", named, plain), mode="eval").body)
        if size < 1 or size != size.to_integral_value():
            raise ValueError
    except (ValueError, SyntaxError, LookupError, ZeroDivisionError, RecursionError):
        raise InputError(
            "--class-size must come to a whole number from 1, by + - * / ^ ! and brackets, "
            f"as 3^10+1 does; {text[:60]!r} does not"
        ) from None
    except ArithmeticError:
        size = Decimal("Infinity")
    return _within_reach(size)


def texts_up_to(characters: int, alphabet: int) -> Decimal:
    """1 + A + … + Aⁿ. No language has more programs of up to n characters."""
    if characters < 0 or alphabet < 2:
        raise InputError("--characters must be 0 or more, and --alphabet 2 or more")
    if characters > LARGEST_LOG2 / math.log2(alphabet):
        return _within_reach(Decimal("Infinity"))
    with localcontext(_EXACT):
        return (Decimal(alphabet) ** (characters + 1) - 1) / (alphabet - 1)


def log2(size: Decimal) -> Decimal:
    """To 30 places, so that a power of two gives a whole number."""
    with localcontext(_LOGARITHMS):
        return round((+size).ln() / Decimal(2).ln(), 30)


def floor_log2(size: Decimal) -> int:
    """It may be 1 too high for a number of over 2,000 digits that is just below a power of two."""
    return int(size).bit_length() - 1 if size.adjusted() < _EXACT.prec else int(log2(size))


def _number(token: str) -> Decimal:
    if not token.endswith("!"):
        return Decimal(token)
    if int(token[:-1]) > LARGEST_FACTORIAL:
        raise InputError(f"--class-size takes factorials up to {LARGEST_FACTORIAL}!, not {token}")
    return +Decimal(math.factorial(int(token[:-1])))


def _within_reach(size: Decimal) -> Decimal:
    if not size.is_finite() or log2(size) > LARGEST_LOG2:
        raise InputError("the class may have at most 2^(10^15) programs")
    return size
