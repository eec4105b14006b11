"""The error bound of one exact hypothesis, with the claims that it rests on."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any, NamedTuple

from synth import bounds
from synth.learning.certification import shares
from synth.learning.settings import Settings

SAME_SOURCE = (
    "on new rows from the same source, if the labelled rows were drawn from it at random "
    "and synth did not fill them"
)
INFERRED = ", a tolerance that synth inferred, as no formula fits exactly"
NOT_RANDOM = "typed examples are not a random sample. `synth audit` gives one"


class Claim(NamedTuple):
    """One valid bound: `misses` of `rows` were wrong, and it fails with chance `delta` at most."""

    method: str  # "hold-out", "edit", "occam" or "audit"
    error_bound: float
    rows: int
    misses: int
    delta: float
    bits: int = 0  # charged for choosing the program after seeing these rows
    trained_on: int = 0


@dataclass(frozen=True)
class Certificate:
    """With probability at least 1 − `delta`, the program's error is at most `error_bound`.

    `statement` gives the assumption behind the bound, or the reason that there is none.
    """

    error_bound: float | None
    epsilon: float
    delta: float
    statement: str
    claims: tuple[Claim, ...] = ()
    exact_bound: float | None = None
    """Where synth inferred the tolerance: the bound on cells that differ at all."""

    @property
    def certified(self) -> bool:
        """Whether the bound reaches the wanted error, `epsilon`."""
        return self.error_bound is not None and self.error_bound <= self.epsilon

    @property
    def percent(self) -> str | None:
        """The bound as it is printed; None where there is none, or it would be 100%."""
        bound = self.error_bound
        return None if bound is None or bound > 0.99 else percent(bound)

    def __str__(self) -> str:
        if self.error_bound is None:
            return f"no bound: {self.statement}"
        if self.percent is None:
            return "no guarantee: too few rows for a program this long"
        text = f"at most {self.percent}, with {confidence(self.delta)} confidence"
        text += f", {self.statement}"
        return text if self.certified else f"{text}; not certified at ε = {100 * self.epsilon:g}%"

    def figures(self, tolerance: Decimal | None) -> dict[str, Any]:
        """For scripts, `error_bound` is always about the errors that the caller asked about."""
        if self.exact_bound is None:
            return {"error_bound": self.error_bound}
        inferred = {"tolerance": str(tolerance), "error_bound": self.error_bound}
        return {"error_bound": self.exact_bound, "inferred_tolerance": inferred}

    def with_claim(self, claim: Claim) -> "Certificate":
        """With one more that covers its hypothesis, and has a share of δ of its own."""
        bound = min(claim.error_bound, 1 if self.error_bound is None else self.error_bound)
        return replace(self, error_bound=bound, claims=(claim, *self.claims))

    def to_json(self) -> dict[str, Any]:
        data = {**asdict(self), "claims": [claim._asdict() for claim in self.claims]}
        return {key: value for key, value in data.items() if key != "exact_bound" or value}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Certificate":
        return cls(**{**data, "claims": tuple(Claim(**claim) for claim in data["claims"])})


class Stage(NamedTuple):
    """A program came out of `rows` of the shuffle alone, and the hypothesis `misses` some of those.

    The hypothesis is that program, or else lies `edit_bits` from it.
    """

    rows: int
    misses: int
    share: float  # of δ
    edit_bits: int = 0


def headline(
    rows: int, misses: int, bits: int, stages: Sequence[Stage], settings: Settings
) -> Certificate:
    """The least of the claims that cover the hypothesis. They hold together: see `shares`.

    Given the rows that a stage learned from, its program is fixed, and so is the code of edits to
    that program. The other rows are an independent sample. So the hold-out bound applies to the
    program, and Occam's bound on the same rows to every edit of it, however that was found.
    """
    delta = settings.delta

    def claim(method: str, rows: int, misses: int, share: float, bits: int, trained: int) -> Claim:
        bound = bounds.binomial_upper(rows, misses, delta, bits - math.log2(share))
        return Claim(method, bound, rows, misses, delta * share, bits, trained)

    claims = [
        claim("edit" if edit else "hold-out", rows - seen, misses - missed, share, edit, seen)
        for seen, missed, share, edit in stages
    ]
    claims.append(claim("occam", rows, misses, shares.OCCAM, bits, rows))
    least = min(claim.error_bound for claim in claims)
    statement = with_tolerance(SAME_SOURCE, settings.tolerance)
    return Certificate(least, settings.epsilon, delta, statement, tuple(claims))


def of_measurements(
    rows: int, misses: Sequence[int], stages: Sequence[Stage], settings: Settings
) -> Certificate:
    """Two hold-out claims: within an inferred tolerance, and exactly.

    Occam's claim is not made, as the tolerance was not fixed before the rows that it would count.
    """
    within, exact = (
        headline(rows, count, 0, [stage], settings).claims[0]
        for count, stage in zip(misses, stages, strict=True)
    )
    statement = with_tolerance(SAME_SOURCE, settings.tolerance) + INFERRED
    figures = within.error_bound, settings.epsilon, settings.delta
    return Certificate(*figures, statement, (within,), exact.error_bound)


def with_tolerance(statement: str, tolerance: Decimal | None) -> str:
    """A tolerance changes what an error is, so a bound must not be quoted without it."""
    return f"{statement}; numbers within {tolerance:f} count as right" if tolerance else statement


def confidence(delta: float) -> str:
    """1 − δ to ten digits, rounded down: it is never 100%."""
    level = Context(prec=10, rounding=ROUND_FLOOR).subtract(1, Decimal(str(delta)))
    return f"{level.scaleb(2).normalize():f}%"


def percent(bound: float) -> str:
    """Two significant digits, rounded up: a printed bound is still a bound."""
    return f"{Context(prec=2, rounding=ROUND_CEILING).create_decimal(repr(bound)).scaleb(2):f}%"
