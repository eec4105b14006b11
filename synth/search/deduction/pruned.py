"""Components for grammars with lambdas, built bottom-up with observational equivalence.

Unlike the bank, this merges lambda bodies by value too, as λ² does: each list has inner
components, whose rows are its items. It also leaves out what the rules deduce, so it is no proof
of absence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, starmap
from math import log2

from synth.language.program import Program
from synth.language.types import Row, Type, Value, read_list
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry, Reads, Vector
from synth.search.deduction.components import Components, Operation, Steps
from synth.search.problem import Problem

OPERAND_BITS = 10  # at an effort of 1; two more each time that it doubles
OPERANDS_PER_EFFORT = 40
LOOK_UP_EFFORT = 2  # enumeration is cheap next to the rules, so it runs this much further ahead
ONLY_DEDUCED = frozenset((Role.CONDITIONAL, Role.CONNECTIVE, Role.PREPEND))
USUAL_INTEGERS = (*range(11), -1, -2, -3)
MOST_RECURRING = 3
MOST_LISTS = 4  # whose items lambda bodies are told apart on
MOST_CALLS = 48  # likewise, for an operator that calls its lambda in some other way
BATCH = 100
ENTRY_BYTES, VALUE_BYTES = 350, 60

Levels = dict[int, list[Entry]]
Call = tuple[int, tuple[Value, ...]]  # a row, and the arguments of a lambda on it


class Pruned(Components):
    least_effort = 0.17

    def __init__(
        self,
        problem: Problem,
        rows: Sequence[Row],
        outer: "Pruned | None" = None,
        owners: Sequence[int] = (),
    ) -> None:
        """For each row of inner components, `owners` gives its row outside."""
        self.outer: Pruned | None = outer
        super().__init__(problem, rows)
        self.is_typed = False
        self.owners, self.level, self._reserved = owners, -1, 0
        self.levels: dict[str, Levels] = {slot: {} for slot in self.indexes}
        self._by_values: dict[str, dict[Vector, Entry]] = {slot: {} for slot in self.indexes}
        self._inner: dict[object, Pruned] = {}
        for name in () if outer else self.indexes.keys() - self.operations.keys():
            self._add(name, self._literals(name))

    def grow(self, effort: float, bound: int) -> Steps:
        return self.grow_to(min(horizon(effort * (1 if self.outer else LOOK_UP_EFFORT)), bound - 1))

    def grow_to(self, bits: int) -> Steps:
        """Finish every level up to this one, unless memory runs out."""
        while self.level < bits and not self.budget.ran_out_of_memory:
            level = self.level + 1
            for slot in reversed(self.indexes):
                if self.outer:
                    self._lift(slot, self.outer.levels[slot].get(level, []))
                for operation in self.operations.get(slot, ()):
                    yield from self._enumerate(slot, operation, level)
            self.level = level

    def within_reach(self, slot: str, effort: float) -> int:
        """Bits go less far in a user's small grammar, so there a count has its say too."""
        fewest = int(OPERANDS_PER_EFFORT * effort * self.problem.is_novel)
        return max(self.indexes[slot].count_below(horizon(effort) + 1), fewest)

    def find(self, slot: str, values: Vector) -> Entry | None:
        return self._by_values[slot].get(values)

    def bodies(self, slot: str) -> list[Entry]:
        inner = max(self._inner.values(), key=lambda inner: inner.level, default=self)
        return inner.indexes[slot].entries

    def release(self) -> None:
        self.budget.release(self._reserved)
        self._reserved = 0

    def inside(self, source: Entry) -> "Pruned":
        """The components for the body of a lambda over this list: one row for each item."""
        if source.values not in self._inner:
            lists = enumerate(items or () for items in source.values)
            calls = [
                (row, (item, place)) for row, items in lists for place, item in enumerate(items)
            ]
            self._inner[source.values] = self._called_on(calls)
        return self._inner[source.values]

    def of_every_item(self, slot: str) -> "Pruned":
        """The same with a row for each distinct item of the shortest lists."""
        if slot not in self._inner:
            lists = (enumerate(source.values) for source in self._shortest_lists(slot))
            rows = {item: row for pairs in lists for row, items in pairs for item in items or ()}
            self._inner[slot] = self._called_on([(row, (item, None)) for item, row in rows.items()])
        return self._inner[slot]

    def _shortest_lists(self, slot: str) -> list[Entry]:
        entries = self.indexes[slot].entries[: 16 * MOST_LISTS]
        lists = [e for e in entries if e.reads and {*map(type, e.values)} <= {tuple, type(None)}]
        columns = [e for e in lists if type(e.program) is not Program or e.program.size == 1]
        return (columns or lists)[:MOST_LISTS]

    def _called_on(self, calls: Sequence[Call]) -> "Pruned":
        self.budget.spend(20 + len(calls) // 2)
        rows = [(*self.rows[row], arguments) for row, arguments in calls]
        return Pruned(self.problem, rows, self, [row for row, _ in calls])

    def _add(self, slot: str, entries: Sequence[Entry]) -> None:
        known = self._by_values[slot]
        if new := [entry for entry in entries if known.setdefault(entry.values, entry) is entry]:
            self.indexes[slot].extend(new)
            for entry in new:
                self.levels[slot].setdefault(entry.cost, []).append(entry)
            size = len(new) * (ENTRY_BYTES + VALUE_BYTES * len(self.rows))
            (self.outer or self)._reserved += size * self.budget.reserve(size)

    def _lift(self, slot: str, entries: Sequence[Entry]) -> None:
        self.budget.spend(len(entries) * (2 + 0.1 * len(self.rows)))
        spread = (tuple(map(entry.values.__getitem__, self.owners)) for entry in entries)
        self._add(
            slot,
            [
                Entry(e.cost, values, e.program, e.reads)
                for e, values in zip(entries, spread, strict=True)
            ],
        )

    def _literals(self, name: str) -> list[Entry]:
        if not self._has_any_number(name):
            return list(self.literals(name))
        numbers = (self.constant(name, n) for n in (*USUAL_INTEGERS, *_recurring(self.rows)))
        return sorted(filter(None, numbers), key=lambda entry: entry.cost)

    def _has_any_number(self, slot: str) -> bool:
        if terminal := self.grammar.terminals.get(slot):
            return terminal.type in (Type.INT, Type.NUMBER) and terminal.code.longest is None
        leaves = (o.slots[0] for o in self.operations[slot] if o.operator.is_identity)
        return any(self._has_any_number(leaf) for leaf in leaves if leaf in self.grammar.terminals)

    def _enumerate(self, sort: str, operation: Operation, level: int) -> Steps:
        if (
            level < operation.least_bits
            or _is_deduced(operation)
            or (self.outer and operation.lambdas)
        ):
            return
        spare = level - operation.bits
        operands = [[self.levels[slot]] for slot in operation.slots]
        for position in operation.lambdas:
            slot, inner = operation.slots[position], self._inner_for(operation)
            for components in inner:
                yield from components.grow_to(
                    level - operation.least_bits + self.grammar.least_bits(slot)
                )
            operands[position] = [components.levels[slot] for components in inner]
        # What reads less than this is lifted from outside, or is a literal in disguise.
        is_literal = not self.outer and self._has_any_number(sort)
        is_literal &= not operation.operator.is_identity
        is_literal |= Role.RELATION in operation.roles
        least = Reads.ITEM if self.outer else Reads(is_literal)
        is_mirrored = operation.is_symmetric or self.has_mirror(sort, operation)
        candidates = chain.from_iterable(starmap(product, _blocks(operands, spare)))
        self.budget.spend(2 + spare * len(operands) // 2)
        while batch := list(islice(candidates, BATCH)):
            self.budget.spend(len(batch))
            batch = [c for c in batch if _is_worth_trying(operation, c, least, is_mirrored)]
            made = [self.build(operation, *chosen) for chosen in batch]
            self._add(sort, [entry for entry in made if entry.values.count(None) < len(self.rows)])
            yield

    def _inner_for(self, operation: Operation) -> list["Pruned"]:
        if not operation.operator.guard or {Role.ITEMWISE, Role.QUANTIFIER} & {*operation.roles}:
            return list(map(self.inside, self._shortest_lists(operation.slots[0])))
        if operation not in self._inner and (calls := self._observed_calls(operation)):
            self._inner[operation] = self._called_on(calls)
        return [self._inner[operation]] if operation in self._inner else []

    def _observed_calls(self, operation: Operation) -> list[Call]:
        """What the operator passes to its lambda, seen by giving it one that takes notes."""
        calls: dict[Call, None] = {}
        pools = [
            [None]
            if place in operation.lambdas
            else sorted(self.indexes[slot].entries[:16], key=lambda e: -e.reads)[:2]
            for place, slot in enumerate(operation.slots)
        ]
        for operands, row in product(product(*pools), range(len(self.rows))):

            def spy(*arguments: Value, row: int = row) -> Value:
                calls[row, arguments] = None
                return arguments[len(calls) % len(arguments)]

            attempt(operation.meaning, *[o.values[row] if o else spy for o in operands])
            self.budget.spend(20)
        return list(calls)[:: len(calls) // MOST_CALLS + 1]


def horizon(effort: float) -> int:
    """The most bits of an operand that is worth trying."""
    return OPERAND_BITS + round(2 * log2(effort)) if effort > 0 else 0


def _is_deduced(operation: Operation) -> bool:
    """Besides, what writes a new item at a position: there are too many ways to."""
    is_writing = len(operation.operator.witnesses) > 2 and Role.SELECTION not in operation.roles
    return is_writing or not ONLY_DEDUCED.isdisjoint(operation.roles)


def _is_worth_trying(
    operation: Operation, operands: Sequence[Entry], least: Reads, is_mirrored: bool
) -> bool:
    if is_mirrored and operands[0].reads < operands[1].reads:
        return False  # `item > 3` and `item + 1` stand for their mirror images
    if operation.lambdas:
        outside = (o.reads for place, o in enumerate(operands) if place not in operation.lambdas)
        return any(outside) and operands[operation.lambdas[0]].reads is Reads.ITEM
    return not operands or max([operand.reads for operand in operands]) >= least


def _blocks(operands: Sequence[Sequence[Levels]], bits: int) -> Iterator[list[list[Entry]]]:
    """Each way to share the bits among the slots, as the entries that each slot may then take."""
    if not operands:
        yield from [[]] * (bits == 0)
        return
    for levels in operands[0]:
        for own in sorted(levels) if len(operands) > 1 else (bits,):
            if own <= bits and (entries := levels.get(own)):
                yield from ([entries, *rest] for rest in _blocks(operands[1:], bits - own))


def _recurring(rows: Sequence[Row]) -> list[int]:
    """Items that so many rows hold that the examples seem to be about them."""
    lists = [read_list(cell) or () for row in rows for cell in row if isinstance(cell, str)]
    counts = Counter(n for items in lists for n in dict.fromkeys(items) if type(n) is int)
    unusual = [(n, count) for n, count in counts.most_common() if n not in USUAL_INTEGERS]
    return [n for n, count in unusual[:MOST_RECURRING] if 3 * count > len(rows)]
