"""Which blocks make each level of each sort, and in what order the sorts must grow."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from synth.language.grammar import NEVER, Choice, Limits
from synth.language.program import Node, Program
from synth.language.types import Row, Type, Value
from synth.operators.semantics import Semantics
from synth.search.bank.blocks import Block, Entry, Form, Listed, Segment, Vector, rowwise
from synth.search.bank.engine import Backend, Engine, fastest_backend
from synth.search.bank.store import Store
from synth.search.budget import Budget
from synth.search.enumerator import Enumerator
from synth.search.literals import literal_pool

STEP_WORK = 500
TRUSTED_BLOCK = (
    600  # a larger one is left out if only trials, which are no proof, say it is swapped
)
MOST_LAMBDAS = 500  # bodies of one length

Share = tuple[list[int], list[Segment]]  # of a cost among slots: each one's, and its operands


class Bank:
    """Grows only when stepped, and only the sorts that are asked for."""

    def __init__(
        self,
        semantics: Semantics,
        rows: Sequence[Row],
        goal: Sequence[Value],
        budget: Budget,
        backend: Backend | None = None,
    ) -> None:
        """The goal serves only to mine literals."""
        self.semantics, self.grammar = semantics, semantics.grammar
        self.rows, self.goal, self.budget = rows, goal, budget
        self.complete_below = NEVER
        """Up to its level, the bank has an equal of every program with fewer bits than this."""
        self.engine = Engine(backend or fastest_backend(), len(rows), semantics.width, budget)
        self._stores: dict[str, Store] = {}
        self._growing: dict[str, Iterator[None]] = {}
        self._forms: dict[tuple[str, Choice], Form] = {}
        self._literals: dict[str, dict[int, list[Node]]] = {}
        self._operands: dict[tuple[Choice, int, int], list[Segment]] = {}
        self._needs: dict[str, list[tuple[int, str, int]]] = {}
        self._enumerator = Enumerator(self.grammar, Limits())

    def __del__(self) -> None:
        for store in self._stores.values():
            store.clear()
        self.engine.close()

    def level(self, sort: str) -> int:
        """Every cost up to this one is finished for the sort."""
        return len(self.store(sort).levels) - 1

    def step(self, sort: str) -> bool:
        """Do a millisecond or so toward the sort's next level. False when memory is used up."""
        if not self.engine.is_full:
            sort = self._first_unready(sort)
            if sort not in self._growing:
                blocks = self.blocks(sort, self.level(sort) + 1)
                self._growing[sort] = self.store(sort).fill(blocks)
            end = self.budget.work + STEP_WORK
            if not any(self.budget.work >= end for _ in self._growing[sort]):
                del self._growing[sort]
        return not self.engine.is_full

    def grow(self, sort: str, work: int) -> None:
        """Step until about this much more work is spent."""
        end = self.budget.work + work
        while self.budget.work < end and self.step(sort):
            pass

    def find(self, sort: str, values: Vector) -> Entry | None:
        return self.store(sort).find(values)

    def entries(self, sort: str, cost: int | None = None) -> Iterator[Entry]:
        """Those of one finished level, or of all of them, cheapest first."""
        levels = self.store(sort).levels
        return self._entries_of(levels[:] if cost is None else levels[cost : cost + 1])

    def count(self, sort: str, cost: int) -> int:
        """The entries of a finished level."""
        return sum(map(len, self.store(sort).levels[cost]))

    def matches(
        self, sort: str, cost: int, goal: Vector, care: int | None = None
    ) -> dict[int, int]:
        """Each non-empty bitset of rows on which an entry of a finished level equals the goal.

        With each comes the first such entry's index, for `entry`. Given `care`, only those bits of
        a value count. A missing value equals nothing.
        """
        return self.store(sort).matches(cost, goal, care)

    def entry(self, sort: str, cost: int, index: int) -> Entry:
        for segment in self.store(sort).levels[cost]:
            if index < len(segment):
                return segment[index]
            index -= len(segment)
        raise IndexError(index)

    def is_exhausted(self, sort: str) -> bool:
        """Whether no level to come can hold a new entry: the last ones are too far below."""
        below = [s for s in self.grammar.below(sort) if self.grammar.least_bits(s) < NEVER]
        sorts = [slot for slot in below if slot in self.grammar.sorts]
        choices = [choice for slot in sorts for choice in self.grammar.sorts[slot]]
        if any(self.semantics.operators[choice.production].lambdas for choice in choices):
            return False
        costs = [cost for s in sorts for cost, level in enumerate(self.store(s).levels) if level]
        costs += [cost for slot in below if slot not in sorts for cost in self._pool(slot)]
        dearest = max(costs, default=0)
        reach = max((choice.bits + len(choice.slots) * dearest for choice in choices), default=0)
        return all(self.level(slot) >= reach for slot in sorts)

    def can_scan(self, sort: str, cost: int) -> bool:
        """Whether every level that programs of this cost are built from is finished."""
        return self._unready_slot(sort, cost) is None

    def scan(self, sort: str, cost: int, values: Vector) -> Iterator[Program | None]:
        """The level's programs that have these values, found without storing it; None between."""
        goal = Store(self.engine, self.store(sort).type)
        yield from goal.fill([Block(Form(tuple, lambda _: [values]), ())])
        for block in self.blocks(sort, cost):
            yield from goal.meet(block)

    def store(self, sort: str) -> Store:
        if sort not in self._stores:
            self._stores[sort] = Store(self.engine, self._packed_type(sort))
        return self._stores[sort]

    def slot_type(self, choice: Choice, position: int) -> Type:
        """The type as which an operand is likeliest to pack."""
        slot = choice.slots[position]
        if slot in self.grammar.terminals and self.grammar.terminals[slot].is_column:
            return _whole(self.semantics.column_type(choice.production, position))
        return _whole(self.semantics.likely_type(slot))

    def blocks(self, sort: str, cost: int) -> list[Block]:
        """A level's candidates, but for those that only swap a commutative operator's operands."""
        blocks, shares = [], {}
        for choice in self.grammar.sorts[sort]:
            self.budget.spend(3)
            operator = self.semantics.operators[choice.production]
            commutes = operator.commutative or operator.seems_commutative
            is_symmetric = commutes and len(choice.slots) == 2 and len({*choice.slots}) == 1
            is_stored = not operator.lambdas and self.grammar.sorts.keys() >= {*choice.slots}
            alike = (choice.slots, choice.bits) if is_stored else choice
            if alike not in shares:
                shares[alike] = self._shares(choice, cost - choice.bits)
            for costs, segments in shares[alike]:
                is_swapped = is_symmetric and costs[0] > costs[1]
                if is_swapped and operator.commutative:
                    continue
                block = Block(self._form(sort, choice), segments)
                if is_swapped and block.size > TRUSTED_BLOCK:
                    self.complete_below = min(self.complete_below, cost)
                else:
                    blocks.append(block)
        return blocks

    def operands(self, choice: Choice, position: int, cost: int) -> list[Segment]:
        """What may fill a slot at this cost. A sort must have finished that level."""
        slot = choice.slots[position]
        is_lambda = position in self.semantics.operators[choice.production].lambdas
        if slot in self.grammar.sorts and not is_lambda:
            return self.store(slot).levels[cost]
        if (choice, position, cost) not in self._operands:
            nodes = self._bodies(slot, cost) if is_lambda else self._pool(slot).get(cost, [])
            self.budget.spend(len(nodes) * (10 + len(self.rows)))
            evaluators = (self.semantics.argument(choice.production, position, n) for n in nodes)
            entries = Listed(
                Entry(cost, tuple(map(evaluate, self.rows)), node)
                for node, evaluate in zip(nodes, evaluators, strict=True)
            )
            self._operands[choice, position, cost] = [entries] if entries else []
        return self._operands[choice, position, cost]

    def _entries_of(self, levels: list[list[Segment]]) -> Iterator[Entry]:
        """As a method, it keeps the bank alive while it is read."""
        for level in levels:
            for segment in level:
                yield from segment

    def _packed_type(self, sort: str) -> Type:
        """ANY where packing would not pay: where Python must compute the values anyway."""
        kind = _whole(self.semantics.likely_type(sort))
        inner = [
            c for c in self.grammar.sorts[sort] if any(s in self.grammar.sorts for s in c.slots)
        ]
        operators = [self.semantics.operators[choice.production] for choice in inner]
        fast = [o.kernel is not None for o in operators]
        pays = all(fast) and any(fast) if kind is Type.TEXT else any(fast)
        return kind if pays else Type.ANY

    def _first_unready(self, sort: str) -> str:
        """The sort itself, or one below it that must grow first."""
        while sort not in self._growing and (
            slot := self._unready_slot(sort, self.level(sort) + 1)
        ):
            sort = slot
        return sort

    def _unready_slot(self, sort: str, cost: int) -> str | None:
        if sort not in self._needs:
            self._needs[sort] = list(dict.fromkeys(self._stored_slots(sort)))
        for least, slot, others in self._needs[sort]:
            if cost >= least and self.level(slot) < cost - others:
                return slot
        return None

    def _stored_slots(self, sort: str) -> Iterator[tuple[int, str, int]]:
        """Each operand's sort, between the least bits of its whole choice and those of the rest."""
        for choice in self.grammar.sorts[sort]:
            least = choice.bits + sum(map(self.grammar.least_bits, choice.slots))
            lambdas = self.semantics.operators[choice.production].lambdas
            for position, slot in enumerate(choice.slots):
                if slot in self.grammar.sorts and position not in lambdas:
                    yield least, slot, least - self.grammar.least_bits(slot)

    def _shares(self, choice: Choice, cost: int) -> list[Share]:
        """Each way to share the cost among the slots."""
        least = list(map(self.grammar.least_bits, choice.slots))
        spare = cost - sum(least)
        if spare < 0 or not least:
            return [([], [])] * (spare == 0)
        shares: list[Share] = [([], [])]
        for position, low in enumerate(least[:-1]):
            costs, most = range(low, low + spare + 1), cost - sum(least[position + 1 :])
            filled = [(n, s) for n in costs for s in self.operands(choice, position, n)]
            shares = [
                ([*c, n], [*ss, s]) for c, ss in shares for n, s in filled if sum(c) + n <= most
            ]
        last = partial(self.operands, choice, len(least) - 1)
        return [([*c, cost - sum(c)], [*ss, s]) for c, ss in shares for s in last(cost - sum(c))]

    def _form(self, sort: str, choice: Choice) -> Form:
        if (sort, choice) not in self._forms:
            build = partial(Program, choice.production)
            operator = self.semantics.operators[choice.production]
            if choice.slots:
                slots = [self.slot_type(choice, position) for position in range(len(choice.slots))]
                fast = self.engine.fast_form(operator, slots, self.store(sort).type)
                apply = rowwise(self.semantics.meaning(choice.production), operator.strict)
                self._forms[sort, choice] = Form(build, apply, fast, operator.strict)
            else:
                values = tuple(map(self.semantics.compile(choice()), self.rows))
                self._forms[sort, choice] = Form(build, lambda _: [values])
        return self._forms[sort, choice]

    def _pool(self, terminal: str) -> dict[int, list[Node]]:
        if terminal not in self._literals:
            pool = literal_pool(self.grammar, terminal, self.rows, self.goal)
            self._literals[terminal] = pool.by_cost
            self.complete_below = min(self.complete_below, pool.complete_below)
        return self._literals[terminal]

    def _bodies(self, sort: str, bits: int) -> list[Program]:
        """Lambdas have no values to merge by, so they come straight from the enumerator."""
        bodies = list(islice(self._enumerator.with_bits(sort, bits), MOST_LAMBDAS))
        self.budget.spend(20 * len(bodies))
        if len(bodies) == MOST_LAMBDAS:
            self.complete_below = min(self.complete_below, bits)
        return bodies


def _whole(kind: Type) -> Type:
    """Numbers pack as integers, where they are."""
    return Type.INT if kind is Type.NUMBER else kind
