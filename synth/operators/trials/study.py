"""The semantics that a search is given: the same meanings, with what trials found out."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from synth.language.program import Production
from synth.language.types import Row, Type, type_of
from synth.operators.declaration import Operator
from synth.operators.guard import Guard
from synth.operators.placeholders import is_sequence
from synth.operators.roles import Role
from synth.operators.semantics import SURPRISES, Semantics
from synth.operators.trials import laws
from synth.operators.trials.inverses import Inverse, Kind, Peers, found_inverse, kind_of
from synth.operators.trials.recognition import recognised
from synth.operators.trials.samples import Samples, Trial

FEWEST_TRIALS = 2
LONGEST_VALUE, LONGEST_PER_CELL = 1000, 8  # items; or so many for each character of a cell


class OverdueError(Exception):
    """Raised by `spend` to end the trials early."""


class Studied(Semantics):
    """Columns are read as they were, whatever types the trials saw."""

    def __init__(self, plain: Semantics, operators: Mapping[Production, Operator]) -> None:
        super().__init__(plain.grammar, operators, plain.width)
        self.plain = plain

    def column_type(self, production: Production, position: int) -> Type:
        return self.plain.column_type(production, position)


def studied(
    plain: Semantics,
    rows: Sequence[Row],
    labels: Sequence[str] = (),
    spend: Callable[[int], None] = lambda work: None,
) -> Semantics:
    """It depends on these rows alone. The labels only say how long a value may need to be."""
    cells = [*labels, *(cell for row in rows for cell in row)]
    longest = max(LONGEST_VALUE, LONGEST_PER_CELL * max(map(len, cells), default=0))
    operators = {p: _guarded(operator, longest) for p, operator in plain.operators.items()}
    guarded = Studied(plain, dict(operators))
    everything = {c.production: c for offered in plain.grammar.sorts.values() for c in offered}
    own_slots = {c.slots for production, c in everything.items() if operators[production].guard}
    choices = {production: c for production, c in everything.items() if c.slots in own_slots}
    guards = [operator.guard for operator in operators.values() if operator.guard]
    with suppress(OverdueError):
        samples = Samples(guarded, rows, spend)
        tried = {p: trials for p, choice in choices.items() if (trials := samples.trials(choice))}
        peers: Peers = {}
        kinds = {p: _kinds(plain, p, trials[0]) for p, trials in tried.items()}
        for production, operator in ((p, guarded.operators[p]) for p in tried):
            if not (operator.lambdas or operator.sized or operator.is_identity):
                peers.setdefault(kinds[production], []).append(operator.meaning)
        for production, trials in tried.items():
            if operators[production].guard:
                holes = [
                    p for p, s in enumerate(production.slots) if s not in plain.grammar.terminals
                ]
                undoing = partial(found_inverse, holes=holes, kinds=kinds[production], peers=peers)
                with suppress(*SURPRISES):
                    operators[production] = _known(operators[production], trials, undoing)
                spend(40 * len(trials))
    for guard in guards:
        guard.relax()
    return Studied(plain, operators)


def findings(semantics: Semantics) -> Iterator[tuple[str, str]]:
    """Each of the user's operators, with what a search knows of it, in words."""
    described = {}
    for operator in semantics.operators.values():
        if operator.guard:
            takes = enumerate(operator.takes)
            kinds = ", ".join("function" if p in operator.lambdas else str(t) for p, t in takes)
            facts = [f"({kinds}) → {operator.returns}", *operator.roles]
            facts += [f"behaves as {operator.likeness}"] * bool(operator.likeness)
            facts += ["commutative"] * (operator.commutative or operator.seems_commutative)
            facts += ["invertible"] * bool(operator.inverse)
            facts += ["has witnesses"] * bool(operator.witnesses or operator.item_witnesses)
            described[operator.guard.record.name] = "; ".join(facts)
    yield from described.items()


def _guarded(operator: Operator, longest: int) -> Operator:
    if not (old := operator.guard):
        return operator
    guard = Guard(old.function, old.floats, old.record, longest)
    guard.is_wary = True
    return replace(operator, meaning=guard.call, guard=guard)


def _kinds(plain: Semantics, production: Production, trial: Trial) -> tuple[Kind, ...]:
    terminals = map(plain.grammar.terminals.get, production.slots)
    slots = zip(production.slots, terminals, trial.arguments, strict=True)
    return tuple([slot if t and not t.is_column else kind_of(value) for slot, t, value in slots])


def _known(
    operator: Operator, trials: Sequence[Trial], undoing: Callable[..., Inverse | None]
) -> Operator:
    """What the user declared stands; trials add the rest."""
    meaning, arity = operator.meaning, len(operator.takes)
    found: dict[str, Any] = {
        "takes": tuple(_seen([t.arguments[p] for t in trials]) for p in range(arity)),
        "returns": _seen([trial.result for trial in trials]),
    }
    if len(trials) < FEWEST_TRIALS:
        return replace(operator, **found)
    is_declared = operator.roles or operator.witnesses or operator.inverse
    if not is_declared and (likeness := recognised(operator, trials)):
        like = likeness.built_in
        found |= {"likeness": like.name, "order": likeness.order * likeness.is_reordered}
        found |= {k: getattr(like, k) for k in ("roles", "witnesses", "item_witnesses")}
        if not likeness.is_reordered:
            found |= {"inverse": like.inverse} | ({} if likeness.differing else {"name": like.name})
    known = replace(operator, **found)
    if operator.lambdas:
        return known
    roles = tuple(dict.fromkeys([*known.roles, *laws.roles(meaning, trials)]))
    inverse = known.inverse
    is_moving_one = sum(map(is_sequence, trials[0].arguments)) == 1 and Role.REARRANGEMENT in roles
    if not inverse and not known.witnesses and (is_moving_one or set(roles) <= {Role.SUMMARY}):
        if guessed := undoing(meaning, trials):
            known = replace(
                known, inverse_calls=guessed.calls, inverse_is_partial=not guessed.is_exact
            )
        inverse = guessed
    if ring := laws.modular(trials):
        known, roles = replace(known, modulus=ring[1]), tuple(dict.fromkeys([*roles, ring[0]]))
    commutes = laws.commutes(meaning, trials)
    return replace(known, roles=roles, inverse=inverse, seems_commutative=commutes)


def _seen(values: Sequence[Any]) -> Type:
    kinds = Counter(map(type_of, values))
    if kinds.keys() == {Type.INT, Type.NUMBER}:
        return Type.NUMBER
    return next(iter(kinds)) if len(kinds) == 1 else Type.ANY
