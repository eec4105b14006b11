"""The built-in operator that a user's function behaves as, so that it can share its knowledge."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from math import isclose
from typing import NamedTuple

from synth.language.types import Type, Value, type_of
from synth.operators.declaration import Operator
from synth.operators.guard import Guard, Record
from synth.operators.registry import built_in_operators
from synth.operators.semantics import attempt
from synth.operators.trials.samples import Trial

MOST_DIFFERING = 0.15  # of the trials: two authors seldom treat the edge cases alike
FEWEST_TELLING = 2
MOST_PERMUTED = 3
PATIENCE = 0.5  # seconds for one call of a built-in, which was not written for these arguments
_ACCEPTS = {Type.NUMBER: {Type.INT, Type.NUMBER}, Type.WORD: {Type.INT}}


class Likeness(NamedTuple):
    built_in: Operator
    order: tuple[int, ...]  # where the user's function takes each of the built-in's arguments
    differing: int

    @property
    def is_reordered(self) -> bool:
        return self.order != tuple(sorted(self.order))


def recognised(operator: Operator, trials: Sequence[Trial]) -> Likeness | None:
    """The closest, and among equals the one of which most is known."""
    if len({trial.result for trial in trials}) < 2:
        return None
    kinds = [{type_of(t.arguments[p]) for t in trials} for p in range(len(operator.takes))]

    def rank(likeness: Likeness) -> tuple[int, bool, bool, int]:
        built_in = likeness.built_in
        same = sum(kinds[p] == {t} for p, t in zip(likeness.order, built_in.takes, strict=True))
        is_known = built_in.roles or built_in.witnesses or built_in.inverse
        return likeness.differing, likeness.is_reordered, not is_known, -same

    results = {type_of(trial.result) for trial in trials}
    found = (
        _compared(built_in, order, trials)
        for built_in, order in _candidates(operator, kinds)
        if _accepts(built_in.returns, results) or results == {Type.INT, Type.NUMBER}
    )
    return min(filter(None, found), key=rank, default=None)


def _candidates(
    operator: Operator, kinds: Sequence[set[Type]]
) -> Iterator[tuple[Operator, tuple[int, ...]]]:
    places = range(len(kinds))
    for order in permutations(places) if len(kinds) <= MOST_PERMUTED else [tuple(places)]:
        for built_in in built_in_operators().values():
            if (
                len(built_in.takes) == len(order)
                and not (built_in.sized or built_in.is_identity)
                and tuple(order[p] for p in built_in.lambdas) == operator.lambdas
                and all(_accepts(t, kinds[p]) for p, t in zip(order, built_in.takes, strict=True))
            ):
                yield built_in, order


def _accepts(taken: Type | None, given: set[Type]) -> bool:
    return taken is None or taken is Type.ANY or given <= _ACCEPTS.get(taken, {taken})


def _compared(
    built_in: Operator, order: tuple[int, ...], trials: Sequence[Trial]
) -> Likeness | None:
    """Many operators often give nothing, or an argument back, so such agreement says little."""
    differing = telling = 0
    meaning = Guard(built_in.meaning, (), Record(built_in.name, PATIENCE)).call
    is_arithmetic = all(type(value) is int for value in (*trials[0].arguments, trials[0].result))
    for arguments, result in trials:
        if not _same(attempt(meaning, *[arguments[p] for p in order]), result):
            differing += 1
            if is_arithmetic or differing > MOST_DIFFERING * len(trials):
                return None
        else:
            telling += bool(result) and result != arguments[order[0]]
    is_borne_out = not differing or telling >= max(FEWEST_TELLING, 3 * differing)
    return Likeness(built_in, order, differing) if is_borne_out else None


def _same(one: Value, other: Value) -> bool:
    if Decimal in (type(one), type(other)) and {type(one), type(other)} <= {int, Decimal}:
        return isclose(
            Decimal(one), Decimal(other), rel_tol=1e-12, abs_tol=1e-12
        )  # it may compute in floats
    return bool(one == other) and (type(one) is bool) == (type(other) is bool)
