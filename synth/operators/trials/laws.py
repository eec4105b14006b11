"""Algebraic laws that an operator is seen to obey, and the roles that follow from them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from synth.language.types import Value
from synth.operators import placeholders
from synth.operators.placeholders import is_sequence, numbered, skeleton
from synth.operators.roles import Role
from synth.operators.semantics import attempt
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
    elif all(_only_moves(meaning, trial) for trial in trials):
        yield Role.REARRANGEMENT


def commutes(meaning: Meaning, trials: Sequence[Trial]) -> bool:
    pairs = [trial for trial in trials if len(set(trial.arguments)) == len(trial.arguments) == 2]
    return bool(pairs) and all(attempt(meaning, b, a) == result for (a, b), result in pairs)


def _absorbs(meaning: Meaning, trial: Trial) -> bool:
    (part, _), whole = trial
    return bool(attempt(meaning, part, whole) == whole == attempt(meaning, whole, whole))


def _only_moves(meaning: Meaning, trial: Trial) -> bool:
    """Given placeholders for items, it puts each where the item went, and loses none."""
    if not is_sequence(trial.result) or not any(map(is_sequence, trial.arguments)):
        return False
    numbers = count(1)
    patterns = [numbered(skeleton(a), numbers) if is_sequence(a) else a for a in trial.arguments]
    given: placeholders.Bindings = {}
    moved: placeholders.Bindings = {}
    for pattern, argument in zip(patterns, trial.arguments, strict=True):
        placeholders.match(pattern, argument, given)
    is_moved = placeholders.match(attempt(meaning, *patterns), trial.result, moved)
    return is_moved and (moved == given or not trial.result)
