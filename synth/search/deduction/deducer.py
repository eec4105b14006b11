"""Top-down search with branch and bound: look a specification up, then let each rule try.

Every question has an *effort*. A rule hands a part of it to each sub-question, less to the less
promising ones, and a question with too little is only looked up. So the search is finite, goes
deep along likely lines, and widens as the effort at the root grows.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeAlias, TypeVar

from synth.language.types import Value
from synth.operators.semantics import SURPRISES
from synth.search.bank import Entry
from synth.search.deduction.components import Components, Operation, Steps
from synth.search.deduction.index import PROMOTED_SPACING, Index
from synth.search.deduction.specification import (
    OneOf,
    Specification,
    Within,
    common_values,
    is_met,
    plainest,
)

T = TypeVar("T")
Finding: TypeAlias = Generator[None, None, Entry | None]

TURN = 2_000  # work between pauses
MIXED_WORK = 25  # more for each question about lists or a user's values, which are slow to hash


class Rule(NamedTuple):
    """A way to take a question apart, for the operations that it suits."""

    apply: Callable[["Question", Operation], Steps]
    suits: Callable[[Operation], object]
    kinds: frozenset[type] | None = None  # of the wanted values; None for any
    least_effort: float = 0


def share(effort: float, rank: int, decay: float = 1.5) -> float:
    """The effort for the sub-question of this rank, from 0."""
    return float(effort / (2 * (rank + 1) ** decay))


def fading(
    effort: float, alternatives: Iterable[T], decay: float = 1.5
) -> Iterator[tuple[float, T]]:
    """Each alternative with its share of the effort, for as long as that is at least 1."""
    if share(effort, 0) >= 1:
        for rank, alternative in enumerate(alternatives):
            yield share(effort, rank, decay), alternative
            if share(effort, rank + 1, decay) < 1:
                return


class Deducer:
    def __init__(self, components: Components, rules: Sequence[Rule]) -> None:
        self.components, self.budget = components, components.budget
        self.rules = {
            sort: [(rule, o) for rule in rules for o in operations if rule.suits(o)]
            for sort, operations in components.operations.items()
        }
        self._by_kind: dict[tuple[str, type | None], list[tuple[Rule, Operation]]] = {}
        self._best: dict[Any, Entry] = {}
        self._tried: dict[Any, tuple[float, int]] = {}
        self._next_turn = 0

    def begin_round(self) -> None:
        self._tried.clear()

    def _suited(self, slot: str, kind: type | None) -> list[tuple[Rule, Operation]]:
        if (slot, kind) not in self._by_kind:
            rules = self.rules.get(slot, ())
            self._by_kind[slot, kind] = [(r, o) for r, o in rules if kind in (r.kinds or [kind])]
        return self._by_kind[slot, kind]

    def pause(self) -> Steps:
        if self.budget.work >= self._next_turn:
            yield
            self._next_turn = self.budget.work + TURN

    def work_on(self, question: "Question") -> Steps:
        components, index = question.components, question.index
        key = components, question.slot, *question.specification.items()
        self.budget.spend(
            (6 + len(question.rows)) * index.step_work + MIXED_WORK * (not components.is_typed)
        )
        question.take(next(question.known(), None))
        question.take(self._best.get(key))
        values = question.exact_values
        if values and question.bound > index.complete_below and question.slot in self.rules:
            question.take(components.find(question.slot, values))
        yield from self.pause()
        effort, bound = self._tried.get((key, question.only), (0, 0))
        is_repeat = question.effort < 2 * effort and question.bound <= bound
        if question.effort < components.least_effort or is_repeat or not question.rows:
            return
        self._tried[key, question.only] = question.effort, question.bound
        for rule, operation in self._suited(question.slot, question.kind):
            if question.bound > max(index.complete_below, operation.least_bits) and question.admits(
                rule
            ):
                self.budget.spend(10 if components.is_typed else 20)
                try:
                    yield from rule.apply(question, operation)
                except SURPRISES:
                    if components.is_typed:
                        raise
        if question.best:
            self._best[key] = question.best


@dataclass(eq=False)
class Question:
    """A specification for one slot, and the best answer so far."""

    deducer: Deducer
    components: Components
    slot: str
    specification: Specification
    effort: float
    bound: int  # an answer must cost less; it falls with each one
    only: tuple[Callable[..., Steps], ...] = ()  # the rules to use, if not all
    barred: Callable[..., Steps] | None = None  # a rule not to use
    is_operand: bool = False  # of an operator that was undone: seldom a conditional
    hint: Entry | None = None  # a program that the answer is likely to contain

    def __post_init__(self) -> None:
        self.index = self.components.indexes[self.slot]
        self.rows = list(self.specification)
        self.spend = self.deducer.budget.spend
        self.best: Entry | None = None
        self.supersets: dict[str, list[Entry]] = {}
        self.is_exact = {OneOf, Within}.isdisjoint(map(type, self.specification.values()))
        self.wanted: Mapping[int, Value] = self.specification
        """One value that will do, for each row."""
        if not self.is_exact:
            self.wanted = {row: plainest(want) for row, want in self.specification.items()}

    @property
    def exact_values(self) -> tuple[Value, ...] | None:
        if not self.is_exact or len(self.rows) < len(self.components.rows):
            return None
        return tuple(map(self.wanted.__getitem__, range(len(self.rows))))

    @cached_property
    def kind(self) -> type | None:
        """The type of all the wanted values, if they have one. Only an integer may be missing."""
        kinds = {*map(type, self.wanted.values())}
        return int if kinds == {int, type(None)} else kinds.pop() if len(kinds) == 1 else None

    @cached_property
    def longest_first(self) -> list[tuple[int, Value]]:
        """The rows with their wanted values: long ones tell the most."""
        if self.kind not in (str, tuple):
            return list(self.wanted.items())
        return sorted(self.wanted.items(), key=lambda pair: -len(pair[1]))

    def admits(self, rule: Rule) -> bool:
        is_allowed = self.effort >= rule.least_effort and (not self.only or rule.apply in self.only)
        return is_allowed and rule.apply is not self.barred

    def indexes(self, operation: Operation) -> list[Index]:
        return [self.components.indexes[slot] for slot in operation.slots]

    def width(self, per_effort: float) -> int:
        """How many options to look at, where each costs little."""
        return int(per_effort * (1 + self.effort))

    def operands(self, slot: str, part: float = 1) -> list[Entry]:
        """The entries within reach of this part of the effort: by cost, with promoted ones."""
        index = self.components.indexes[slot]
        most = self.components.within_reach(slot, self.effort * part)
        entries = index.entries[: min(most, index.count_below(self.bound))]
        for rank, entry in enumerate(index.promoted[: most // PROMOTED_SPACING]):
            entries.insert(rank * PROMOTED_SPACING + 1, entry)
        return entries

    def sources(
        self, slot: str, suits: Callable[[Any, Any], object], part: float = 1
    ) -> list[Entry]:
        """The texts or lists within reach for which `suits(it, wanted value)` on every row."""
        entries = self.operands(slot, part)
        for row, value in self.longest_first:
            self.spend(1 + 0.5 * len(entries))
            if not (
                entries := [
                    e
                    for e in entries
                    if type(e.values[row]) in (str, tuple) and suits(e.values[row], value)
                ]
            ):
                break
        return entries

    def known(self, slot: str = "", specification: Specification | None = None) -> Iterator[Entry]:
        """The entries and literals that meet a specification, the cheapest first."""
        slot, wants = (
            slot or self.slot,
            self.specification if specification is None else specification,
        )
        index = self.components.indexes[slot]
        found = index.each(index.matching(wants))
        extra = [entry for entry in index.promoted if is_met(wants, entry.values)]
        values = common_values(wants.values()) if wants else ()
        extra += filter(None, (self.components.constant(slot, value) for value in values))
        if extra:
            yield from sorted([*extra, *islice(found, 2)], key=lambda entry: entry.cost)
        yield from found

    def room(self, operation: Operation, *operands: Entry) -> int:
        """The operation's other arguments must cost less than this together."""
        return self.bound - operation.bits - sum([operand.cost for operand in operands])

    def take(self, entry: Entry | None) -> None:
        if entry is not None and entry.cost < self.bound:
            self.best, self.bound = entry, entry.cost

    def offer(self, operation: Operation, *operands: Entry) -> None:
        """Take this program, if it is an answer."""
        if self.room(operation, *operands) > 0:
            self.check(self.components.build(operation, *operands))

    def check(self, entry: Entry | None) -> None:
        if entry and entry.cost < self.bound and is_met(self.specification, entry.values):
            self.take(entry)

    def ask(
        self, slot: str, specification: Specification, effort: float, bound: int, **more: Any
    ) -> Finding:
        """The cheapest answer that is found to a sub-question."""
        if bound <= self.components.grammar.least_bits(slot):
            return None
        components = more.pop("components", self.components)
        question = Question(self.deducer, components, slot, specification, effort, bound, **more)
        yield from self.deducer.work_on(question)
        return question.best

    def complete(
        self,
        operation: Operation,
        operands: Sequence[Entry | None],
        specification: Specification,
        effort: float,
        **more: Any,
    ) -> Steps:
        """Solve the one argument that is None, and offer the whole."""
        room = self.room(operation, *filter(None, operands))
        slot = operation.slots[operands.index(None)]
        if found := (yield from self.ask(slot, specification, effort, room, **more)):
            self.offer(operation, *[operand or found for operand in operands])
