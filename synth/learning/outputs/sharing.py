"""The outputs of one run share its time, and by the union bound its ε and δ."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import fsum

from synth.errors import NoProgramError
from synth.learning.certification.certificate import Certificate
from synth.learning.result import Result
from synth.learning.settings import Settings
from synth.search.budget import Budget, Stopped
from synth.wording import name_text

LEAST_SECONDS = 0.05
WORTH_A_RETRY = 1.5  # times the seconds that were too few

Search = Callable[[Settings], Result]


def share_of(settings: Settings, outputs: int) -> Settings:
    return replace(settings, epsilon=settings.epsilon / outputs, delta=settings.delta / outputs)


def learn_each(searches: Mapping[str, Search], settings: Settings) -> list[Result]:
    """Each output may take up to twice an equal part of the time that is left, as most need less.

    One that runs out of time is tried again at the end, if much more is left by then.
    """
    if len(searches) == 1:
        return [search(settings) for search in searches.values()]
    clock = Budget(settings.timeout)
    results: dict[str, Result] = {}
    waiting: list[tuple[str, NoProgramError | None, float]] = [(t, None, 0) for t in searches]
    while waiting:
        seconds = max(2 * (clock.seconds - clock.elapsed) / (len(waiting) + 1), LEAST_SECONDS)
        target, failure, too_few = waiting.pop(0)
        if failure and seconds < WORTH_A_RETRY * too_few:
            raise failure
        try:
            results[target] = searches[target](replace(settings, timeout=seconds))
        except NoProgramError as error:
            message = f"Column {name_text(target)}: {error}"
            named = NoProgramError(message, {"target": target, **error.details})
            if failure or error.details.get("stopped") != Stopped.TIMEOUT:
                raise named from None
            waiting.append((target, named, seconds))
    return [results[target] for target in searches]


def whole_row_certificate(certificates: Sequence[Certificate]) -> Certificate:
    """The union bound on rows with any wrong cell. It needs a bound for every column."""
    if len(certificates) == 1:
        return certificates[0]
    epsilon = float(f"{fsum(c.epsilon for c in certificates):.15g}")
    delta = float(f"{fsum(c.delta for c in certificates):.15g}")
    if unbounded := [c for c in certificates if c.error_bound is None]:
        return Certificate(None, epsilon, delta, unbounded[0].statement)
    bound = min(fsum(c.error_bound or 0 for c in certificates), 1)
    assumptions = "; and ".join(dict.fromkeys(c.statement for c in certificates))
    claims = tuple(claim for c in certificates for claim in c.claims)
    statement = f"{assumptions}; a row is wrong if any of its cells is"
    exact = min(fsum(c.exact_bound or c.error_bound or 0 for c in certificates), 1)
    is_inferred = any(c.exact_bound for c in certificates)
    return Certificate(bound, epsilon, delta, statement, claims, exact if is_inferred else None)
