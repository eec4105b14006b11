"""Everything that a user may choose about one run of the learner."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from synth.arguments import exact_number, number, whole_number
from synth.errors import InputError
from synth.language.grammar import Limits
from synth.language.tolerances import read_tolerance
from synth.search.budget import DEFAULT_MEMORY

MOST_BITS = 1_000_000
MOST_NODES = 300
_NUMBERS: dict[str, Callable[[str, object], object]] = {
    **dict.fromkeys(("epsilon", "delta", "timeout"), number),
    **dict.fromkeys(("max_memory", "jobs", "seed"), whole_number),
    "tolerance": lambda name, value: checked_tolerance(value),
}


class Selector(StrEnum):
    AUTO = "auto"
    ERM = "erm"
    HALVING = "halving"
    OCCAM = "occam"
    SRM = "srm"
    MDL = "mdl"


class Sample(StrEnum):
    RANDOM = "random"
    TYPED = "typed"


class SrmWeights(StrEnum):
    SQUARE = "square"  # class n gets δ/(2n²)
    GEOMETRIC = "geometric"  # class n gets δ·2^−n


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    selector: Selector = Selector.AUTO
    srm_weights: SrmWeights = SrmWeights.SQUARE
    sample: Sample | None = None  # None: tell from the table
    epsilon: float = 0.05
    delta: float = 0.05
    tolerance: Decimal | None = None
    timeout: float = 10.0
    max_memory: int = DEFAULT_MEMORY
    jobs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "limits", checked_limits(*self.limits))
        for name, read in _NUMBERS.items():
            if (value := getattr(self, name)) is not None or name not in ("jobs", "tolerance"):
                object.__setattr__(self, name, read(name, value))
        check_probability("epsilon", self.epsilon)
        check_probability("delta", self.delta)
        if not 0 < self.timeout < math.inf:
            raise InputError(f"--timeout must be a positive number of seconds, not {self.timeout}")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"--jobs must be at least 1, not {self.jobs}")
        if self.max_memory <= 0:
            raise InputError("--max-memory must be above 0")
        if self.tolerance is not None and not (self.tolerance.is_finite() and self.tolerance >= 0):
            raise InputError(f"--tolerance must be 0 or more, not {self.tolerance}")


def check_probability(name: str, value: float) -> None:
    if not 0 < value < 1:
        raise InputError(f"--{name} must lie strictly between 0 and 1, not {value:g}")


def checked_tolerance(value: object) -> Decimal:
    """A number, or text such as "0.05" or "2%"."""
    if isinstance(value, str | Decimal):
        with suppress(ArithmeticError):
            return read_tolerance(str(value))
        raise InputError(f"--tolerance must be a number or a percentage, not {value!r}")
    return exact_number("tolerance", value)


def checked_limits(max_size: int | None, max_bits: int) -> Limits:
    max_size = None if max_size is None else whole_number("max_size", max_size)
    limits = Limits(max_size, whole_number("max_bits", max_bits))
    if limits.max_size is not None and not 1 <= limits.max_size <= MOST_NODES:
        raise InputError(f"--max-size must be from 1 to {MOST_NODES}, not {limits.max_size}")
    if not 0 <= limits.max_bits <= MOST_BITS:
        raise InputError(f"--max-bits must be from 0 to {MOST_BITS:,}, not {limits.max_bits}")
    return limits
