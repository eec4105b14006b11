"""Short programs on a few rows, indexed for each slot, for longer ones to be built from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeAlias

from synth.language.grammar import NEVER, Choice
from synth.language.packed import has_none
from synth.language.program import Program
from synth.language.types import Row, Value
from synth.operators.columnwise import over_columns
from synth.operators.roles import Role
from synth.operators.semantics import attempt
from synth.search.bank import Entry, Reads, Vector
from synth.search.deduction.index import Index
from synth.search.literals import constant, literal_pool, spells
from synth.search.local.evaluation import Site
from synth.search.probes import spread
from synth.search.problem import Problem
from synth.search.wrappers import unwrapped, wrapper_of

Steps: TypeAlias = Iterator[None]
"""Work that pauses now and then, to let other strategies run."""

ENTRIES_PER_EFFORT, MOST_ENTRIES = 400, 250_000
OPERANDS_PER_EFFORT, FEWEST_OPERANDS = 160, 20
BANK_WORK_PER_EFFORT = 4_000
MOST_PROMOTED, MOST_PARTS = 40, 9  # for each sort, and of one program
MOST_VARIANTS = 12
BATCH = 500  # entries indexed between pauses


class Operation:
    """A choice as rules see it: with its arguments in the order of its roles and witnesses."""

    def __init__(self, problem: Problem, choice: Choice) -> None:
        semantics = problem.semantics
        self.choice, self.bits = choice, choice.bits
        self.operator = operator = semantics.operators[choice.production]
        self.roles = operator.roles
        self.is_foreign = problem.is_foreign(operator)
        self.order = operator.order or tuple(range(len(choice.slots)))
        self.slots = tuple(choice.slots[place] for place in self.order)
        self.lambdas = tuple(map(self.order.index, operator.lambdas))
        self.least_bits = self.bits + sum(map(semantics.grammar.least_bits, self.slots))
        commutes = operator.commutative or operator.seems_commutative
        self.is_symmetric = commutes and len(self.slots) == 2 and len({*self.slots}) == 1
        meaning = semantics.meaning(choice.production)
        self.meaning: Callable[..., Value] = meaning
        if operator.order:
            self.meaning = lambda *arguments: meaning(*self.as_written(arguments))
        self.apply = over_columns(self.meaning, operator.strict)

    def as_written(self, arguments: Sequence[Any]) -> Sequence[Any]:
        if not self.operator.order:
            return arguments
        return [arguments[self.order.index(place)] for place in range(len(arguments))]


class Components:
    """These come from the bank, less any that fails on a row."""

    least_effort = 1.0
    """With less effort than this, a question is only looked up."""
    outer: "Components | None" = None
    """For the body of a lambda, whose rows are the items: the components outside it."""

    def __init__(self, problem: Problem, rows: Sequence[Row]) -> None:
        self.problem, self.rows, self.budget = problem, rows, problem.budget
        self.grammar, self.semantics = problem.grammar, problem.semantics
        slots = self.grammar.below(problem.sort)
        self.indexes = {slot: Index(self.budget) for slot in slots}
        self.operations: dict[str, list[Operation]] = (
            self.outer.operations if self.outer else _operations(problem, slots)
        )
        self.wrapper = wrapper_of(problem)
        self.core = self.wrapper.slots[0] if self.wrapper else problem.sort
        self.is_typed = not problem.is_custom
        """Whether each slot holds values of one type. A rule that meets another just gives up."""
        self.memo: dict[Any, Any] = {}
        """For rules to keep what depends on these rows alone."""
        self._functions: dict[Program, Vector] = {}
        self._unread: dict[str, tuple[int, Iterator[Entry]]] = {}

    def grow(self, effort: float, bound: int) -> Steps:
        """Index as many entries as this effort can use, growing the bank for a limited time."""
        bank, work = self.problem.bank, BANK_WORK_PER_EFFORT * effort
        most = min(ENTRIES_PER_EFFORT * effort, MOST_ENTRIES)
        if not self._unread:
            skipped = self.wrapper and self.problem.sort
            self._unread = {sort: (-1, iter(())) for sort in self.operations if sort != skipped}
            for name in self.indexes.keys() - self.operations.keys():
                self.indexes[name].extend(self.literals(name))
        while short := [sort for sort in self._unread if len(self.indexes[sort].entries) < most]:
            sort = min(short, key=lambda sort: self._unread[sort][0])
            index, (level, unread) = self.indexes[sort], self._unread[sort]
            before = self.budget.work
            if batch := list(islice(unread, BATCH)):
                self.budget.spend(3 + 2 * len(batch))
                index.extend([_marked(entry) for entry in batch if None not in entry.values])
                yield
                continue
            self.budget.spend(3)
            index.complete_below = min(level + 1, bank.complete_below)
            if level < bank.level(sort):
                self._unread[sort] = level + 1, iter(bank.entries(sort, level + 1))
            elif work <= 0 or level >= bound or not bank.step(sort):
                return
            else:
                yield
            work -= self.budget.work - before

    def core_goal(self, goal: Vector) -> Vector:
        """The goal without the wrapper."""
        return unwrapped(self.problem, self.wrapper, goal) if self.wrapper else goal

    def within_reach(self, slot: str, effort: float) -> int:
        """How many of a slot's entries are worth trying as operands."""
        return int(FEWEST_OPERANDS + OPERANDS_PER_EFFORT * effort)

    def find(self, slot: str, values: Vector) -> Entry | None:
        """The bank holds far more than the indexes, but finds only exact values on every row."""
        self.budget.spend(4 + len(values))
        return self.problem.bank.find(slot, values)

    def bodies(self, slot: str) -> list[Entry]:
        """Short fillings of a slot inside a lambda."""
        return self.indexes[slot].entries

    def release(self) -> None:
        """Give back the memory that was claimed."""

    def promote(self, programs: Sequence[Program]) -> None:
        """Try the longer parts of some near misses before other operands, the largest first.

        So too those of the first with one column for another: a program's parts are often alike.
        """
        names = self.grammar.columns.names
        read = [name for program in programs[:1] for name in self.grammar.columns_read(program)]
        changes = [(old, new) for new in names for old in dict.fromkeys(read) if old != new]
        variants = [self._renamed(programs[0], *pair) for pair in spread(changes, MOST_VARIANTS)]
        parts: dict[str, dict[Vector, Entry]] = {slot: {} for slot in self.indexes}
        for program in [*programs[:2], *variants, *programs[2:]]:
            sites = Site(program, self.problem.sort).walk(self.semantics)
            longer = [s for s in sites if type(s.node) is Program and s.node.size > 3]
            longer = [s for s in longer if not s.is_inside]
            for site in longer[: MOST_PARTS if program in programs else MOST_PARTS // 3]:
                values = self.problem.values(site.node)
                if len(parts[site.slot]) < MOST_PROMOTED and not has_none(values):
                    bits = self.grammar.bits(site.node, site.slot)
                    parts[site.slot].setdefault(values, Entry(bits, values, site.node))
        for slot, entries in parts.items():
            self.indexes[slot].promoted = list(entries.values())

    def _renamed(self, program: Program, old: str, new: str) -> Program:
        children = list(program.children)
        for place, slot in enumerate(program.production.slots):
            if (terminal := self.grammar.terminals.get(slot)) is None:
                children[place] = self._renamed(children[place], old, new)
            elif terminal.is_column and children[place] == old and spells(terminal, new):
                children[place] = new
        return Program(program.production, tuple(children))

    def playing(self, sort: str, role: Role) -> list[Operation]:
        return [operation for operation in self.operations.get(sort, ()) if role in operation.roles]

    def outcomes(self, relation: Operation) -> tuple[Value, ...]:
        """What a relation says of an integer and a smaller, an equal and a larger one."""
        if relation not in self.memo:
            self.memo[relation] = tuple([attempt(relation.meaning, 5, n) for n in (4, 5, 6)])
        found: tuple[Value, ...] = self.memo[relation]
        return found

    def has_mirror(self, sort: str, operation: Operation) -> bool:
        """Whether the sort compares the other way round too, as `>` does for `<`."""
        if Role.RELATION not in operation.roles or None in self.outcomes(operation):
            return False
        others = (o for o in self.playing(sort, Role.RELATION) if o.slots == operation.slots[::-1])
        return any(self.outcomes(other) == self.outcomes(operation)[::-1] for other in others)

    def moved(self, entry: Entry, sort: str, other: str) -> Entry | None:
        """An entry of one sort as one of another, if that offers it."""
        production = entry.program.production
        if other not in self.operations or not self.grammar.offers(other, production):
            return None
        bits = [self.grammar.choice(slot, production).bits for slot in (sort, other)]
        return entry._replace(cost=entry.cost - bits[0] + bits[1])

    def build(self, operation: Operation, *operands: Entry) -> Entry:
        self.budget.spend(8 + 0.5 * len(self.rows) * (1 if self.is_typed or self.outer else 3))
        cost = operation.bits + sum([operand.cost for operand in operands])
        program = operation.choice(*operation.as_written([o.program for o in operands]))
        if not operands:
            reads = Reads.NOTHING if operation.operator.variable is None else Reads.ITEM
            return Entry(cost, self.problem.values(program, self.rows), program, reads)
        columns, reads = [operand.values for operand in operands], Reads.NOTHING
        for position, operand in enumerate(operands):
            if position in operation.lambdas:
                columns[position] = self._function(operation, position, operand.program)
                continue
            reads = max(reads, operand.reads)
            if operand.reads and type(operand.program) is str:  # a column, read as it is here
                read = self.semantics.argument(
                    program.production, operation.order[position], operand.program
                )
                columns[position] = tuple(map(read, self.rows))
        return Entry(cost, operation.apply(columns), program, reads)

    def constant(self, slot: str, value: Value) -> Entry | None:
        """The shortest literal with this value, if the slot has one."""
        literals = (self.outer or self).memo.setdefault(constant, {})
        if (key := (slot, type(value), value)) not in literals:
            node = None if value is None else constant(self.semantics, slot, value)
            literals[key] = None if node is None else (self.grammar.bits(node, slot), node)
            self.budget.spend(10)
        found = literals[key]
        return (
            Entry(found[0], (value,) * len(self.rows), found[1], Reads.NOTHING) if found else None
        )

    def literals(self, name: str) -> Iterator[Entry]:
        """A terminal's entries, cheapest first."""
        by_cost = literal_pool(self.grammar, name, self.rows, self.problem.goal).by_cost
        operations = (o for offered in self.operations.values() for o in offered)
        user = next((o.choice for o in operations if name in o.slots), None)
        for cost in sorted(by_cost) if user else ():
            for node in by_cost[cost]:
                assert user
                read = self.semantics.argument(user.production, user.slots.index(name), node)
                is_column = self.grammar.terminals[name].is_column
                yield Entry(cost, tuple(map(read, self.rows)), node, Reads(is_column))

    def _function(self, operation: Operation, position: int, body: Program) -> Vector:
        """A lambda on each row. It remembers its results: most lists hold the same items."""
        if body not in self._functions:
            bind = self.semantics.argument(
                operation.choice.production, operation.order[position], body
            )
            self._functions[body] = tuple([cache(bind(row)) for row in self.rows])
            self.budget.spend(len(self.rows) * (6 + 3 * body.size))
        self.budget.spend(2.5 * len(self.rows))
        return self._functions[body]


def _operations(problem: Problem, slots: Sequence[str]) -> dict[str, list[Operation]]:
    sorts = problem.grammar.sorts
    made = {s: [Operation(problem, choice) for choice in sorts[s]] for s in slots if s in sorts}
    return {sort: [o for o in made[sort] if o.least_bits < NEVER] for sort in made}


def _marked(entry: Entry) -> Entry:
    is_constant = entry.values.count(entry.values[0]) == len(entry.values) > 1
    return entry._replace(reads=Reads.NOTHING) if is_constant else entry
