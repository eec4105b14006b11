"""Algebraic laws that an operator is seen to obey, and the roles that follow from them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile
from operator import add, mul

from synth.language.types import Value
from synth.operators import placeholders
from synth.operators.placeholders import is_sequence, numbered, skeleton
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.operators.trials.inverses import modulus_of
from synth.operators.trials.samples import Trial

Meaning = Callable[..., Value]


def roles(meaning: Meaning, trials: Sequence[Trial]) -> Iterator[Role]:
    arity = len(trials[0].arguments)
    if all(type(trial.result) is bool for trial in trials):
        if all(type(argument) is bool for trial in trials for argument in trial.arguments):
            yield Role.CONNECTIVE
        elif arity == 2:
            yield Role.RELATION
    elif arity == 2 and all(_absorbs(meaning, trial) for trial in trials):
        yield Role.JOIN
    elif _rearranges(meaning, trials):
        yield Role.REARRANGEMENT


def modular(trials: Sequence[Trial]) -> tuple[Role, int] | None:
    """The role and the modulus of an operator that adds or multiplies residues."""
    cases = [(arguments[0], arguments[1:], result) for arguments, result in trials]
    if all(type(result) is int and len(others) == 1 for _, others, result in cases):
        for role, exact in ((Role.MODULAR_SUM, add), (Role.MODULAR_PRODUCT, mul)):
            if (modulus := modulus_of(exact, cases)) and all(
                0 <= t.result < modulus for t in trials
            ):
                return role, modulus
    return None


def commutes(meaning: Meaning, trials: Sequence[Trial]) -> bool:
    pairs = [trial for trial in trials if len(set(trial.arguments)) == len(trial.arguments) == 2]
    return bool(pairs) and all(attempt(meaning, b, a) == result for (a, b), result in pairs)


def _absorbs(meaning: Meaning, trial: Trial) -> bool:
    (part, _), whole = trial
    return bool(attempt(meaning, part, whole) == whole == attempt(meaning, whole, whole))


def _rearranges(meaning: Meaning, trials: Sequence[Trial]) -> bool:
    """With several lists, it may lose the end of the longer, as `zip` does."""
    kept = list(takewhile(lambda share: share >= 0, (_kept_share(meaning, t) for t in trials)))
    may_lose = sum(map(is_sequence, trials[0].arguments)) > 1
    return len(kept) == len(trials) and (max if may_lose else min)(kept) == 1


def _kept_share(meaning: Meaning, trial: Trial) -> float:
    """Given placeholders for items, how many it puts where the item went; -1 if it does more."""
    if not is_sequence(trial.result) or not any(map(is_sequence, trial.arguments)):
        return -1
    numbers = count(1)
    patterns = [numbered(skeleton(a), numbers) if is_sequence(a) else a for a in trial.arguments]
    given: placeholders.Bindings = {}
    moved: placeholders.Bindings = {}
    for pattern, argument in zip(patterns, trial.arguments, strict=True):
        placeholders.match(pattern, argument, given)
    is_moved = placeholders.match(attempt(meaning, *patterns), trial.result, moved)
    if not is_moved or not moved.items() <= given.items():
        return -1
    return len(moved) / len(given) if trial.result and given else 1
