"""The error bound of one exact hypothesis, with the claims that it rests on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any, NamedTuple

from synth import bounds
from synth.learning.settings import Settings

SAME_SOURCE = (
    "on new rows from the same source, if the labelled rows were drawn from it at random "
    "and synth did not fill them"
)
NOT_RANDOM = "typed examples are not a random sample. `synth audit` gives one"


class Claim(NamedTuple):
    """One valid bound: `misses` of `rows` were wrong, and it fails with chance `delta` at most."""

    method: str  # "hold-out", "occam" or "audit"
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

    @property
    def certified(self) -> bool:
        """Whether the bound reaches the wanted error, `epsilon`."""
        return self.error_bound is not None and self.error_bound <= self.epsilon

    def __str__(self) -> str:
        if self.error_bound is None:
            return f"no bound: {self.statement}"
        if self.error_bound > 0.99:  # it would be printed as 100%
            return "no guarantee: too few rows for a program this long"
        text = f"at most {percent(self.error_bound)}, with {confidence(self.delta)} confidence"
        text += f", {self.statement}"
        return text if self.certified else f"{text}; not certified at ε = {100 * self.epsilon:g}%"

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "claims": [claim._asdict() for claim in self.claims]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Certificate":
        return cls(**{**data, "claims": tuple(Claim(**claim) for claim in data["claims"])})


class Stage(NamedTuple):
    """The hypothesis came out of the first `rows` of the shuffle alone, and misses some of them."""

    rows: int
    misses: int


def headline(
    rows: int, misses: int, bits: int, stages: Sequence[Stage], settings: Settings
) -> Certificate:
    """The least of the claims that cover the hypothesis, each of which spends δ/5."""
    delta = settings.delta
    share = delta / bounds.HEADLINE_CLAIMS
    claims = []
    for stage in stages:
        held_out = misses - stage.misses
        bound = bounds.headline_stage(stage.rows, rows, held_out, delta)
        claims.append(Claim("hold-out", bound, rows - stage.rows, held_out, share, 0, stage.rows))
    bound = bounds.headline_occam(bits, rows, misses, delta)
    claims.append(Claim("occam", bound, rows, misses, share, bits, rows))
    least = min(claim.error_bound for claim in claims)
    statement = with_tolerance(SAME_SOURCE, settings.tolerance)
    return Certificate(least, settings.epsilon, delta, statement, tuple(claims))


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
