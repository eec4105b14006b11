"""A question for the search: which program of this sort has these values on these rows?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from importlib import import_module
from typing import NamedTuple
from weakref import WeakValueDictionary

from synth.language.grammar import Choice, Grammar, Limits
from synth.language.program import Program
from synth.language.tolerances import allowance
from synth.language.types import Row, Type, Value, column_types
from synth.operators.declaration import Operator
from synth.operators.semantics import Semantics
from synth.search.bank import Backend, Bank, Vector, fastest_backend
from synth.search.bank.cells import CELL_BITS
from synth.search.budget import Budget
from synth.search.corrections import correction_bits

UNWRITABLE = object()
"""The goal on a row whose label no value is written as: every program misses it."""

TYPED_ROWS = 200  # enough to tell a column's types
EXTENDED_OPERATORS = 20  # so many built-in ones, or their likes, show that a grammar extends ours


FEW_EXAMPLES = 4


class Strategy(NamedTuple):
    """One way to find programs, loaded only for the problems that it suits.

    `path` names a generator function of a `Problem`, as "module:function". It yields programs of
    the problem's sort, which need not fit, and None every few milliseconds to let others run.
    It counts its work with `problem.budget.spend`, and its course depends on nothing else.
    """

    path: str
    suits: Callable[["Problem"], float]  # how well: it multiplies the share, and 0 is not at all
    share: float = 1.0  # of the work, relative to the other strategies
    starts_late: Callable[["Problem"], bool] = lambda problem: False  # where it is seldom needed
    """`suits` is then asked again when its turn comes: by then there may be no need to load it."""
    is_randomised: bool = False  # it takes another course in each `budget.lane`, so both may run it

    def start(self, problem: "Problem") -> Iterator[Program | None]:
        module, _, function = self.path.partition(":")
        stream: Iterator[Program | None] = getattr(import_module(module), function)(problem)
        return stream


@dataclass(eq=False)
class Progress:
    """How far the search of one problem has come. All its strategies read it and add to it."""

    ceiling: int
    """Programs of more bits than this are no longer of interest. It only falls."""
    best: Program | None = None
    """The cheapest program that any strategy has yielded, by `Problem.cost`."""
    near_misses: Sequence[Program] = ()
    """Those whose values come closest to the goal, even if none is right. The closest is first."""
    ruled_out_below: int = 0
    """No program of fewer bits fits, unless it has been yielded. It only rises, and by proof."""
    look_on: bool = False
    """A strategy may raise this for a while: the best fit may well be a coincidence."""
    second_opinion: Program | None = None
    """One that was yielded, and may do better on fresh rows than its cost suggests."""
    negations: dict[Program, Program] = field(default_factory=dict)
    """Of some that were yielded, for the problem that mirrors this one."""
    approximation: Program | None = None
    """A formula that fits the labels but for what looks like measurement noise."""
    is_measured: bool = False
    """There is such a formula, and the methods that could find an exact one have had their turn."""

    @property
    def is_open(self) -> bool:
        """Whether a fit of interest may still be found."""
        return self.ruled_out_below <= self.ceiling

    def lower_ceiling(self, bits: int) -> None:
        self.ceiling = min(self.ceiling, bits)

    def rule_out_below(self, bits: int) -> None:
        self.ruled_out_below = max(self.ruled_out_below, bits)


@dataclass(eq=False)
class RowCache:
    """What depends on the rows alone. Problems on the same rows share it."""

    column_types: dict[str, frozenset[Type]] | None = None
    bank: Bank | None = None
    probe_banks: WeakValueDictionary[tuple[int, ...], Bank] = field(
        default_factory=WeakValueDictionary
    )


@dataclass(frozen=True, eq=False)
class Problem:
    semantics: Semantics
    sort: str
    rows: Sequence[Row]
    goal: Vector
    budget: Budget
    strategies: Sequence[Strategy]
    limits: Limits = field(default_factory=Limits)
    unlabelled: Sequence[Row] = ()  # a small, varied sample: for steering and ranking only
    miss_bits: float | None = None  # where labels may be wrong: the bits to write out one of them
    tolerance: Decimal | None = None  # numbers this close to the goal count as right
    may_memorise: bool = False  # a program that only lists its examples is an answer
    is_custom: bool = False  # the language is a user's own: no strategy was made with it in mind
    share: float = 1.0  # of the work, relative to the other problems in one search
    cache: RowCache = field(default_factory=RowCache)
    mirror_of: "Problem | None" = None  # the same labels, with yes and no exchanged

    @cached_property
    def progress(self) -> Progress:
        """A problem made from this one starts afresh."""
        return Progress(self.limits.max_bits)

    @cached_property
    def _misses(self) -> dict[Program, list[int]]:
        return {}

    @property
    def grammar(self) -> Grammar:
        return self.semantics.grammar

    @property
    def type(self) -> Type:
        return self.semantics.likely_type(self.sort)

    @property
    def noisy(self) -> bool:
        return self.miss_bits is not None

    @cached_property
    def is_novel(self) -> bool:
        """A user's language, and no mere extension of one that the special strategies serve."""
        operators = self.semantics.operators.values() if self.is_custom else ()
        known = {o.likeness or o.name for o in operators if o.likeness or not o.guard}
        return self.is_custom and len(known) < EXTENDED_OPERATORS

    def is_foreign(self, operator: Operator) -> bool:
        """Rules try more with it: it is a user's, and no built-in in its usual company."""
        return bool(operator.guard) and (self.is_novel or not operator.likeness)

    @property
    def has_kernel_words(self) -> bool:
        fits_a_cell = self.type is Type.WORD and self.semantics.width <= CELL_BITS
        return fits_a_cell and bool(self.rows) and fastest_backend() is Backend.KERNEL

    @cached_property
    def offered(self) -> frozenset[str]:
        """The operators that may stand at the top of the answer."""
        return self.semantics.offered(self.sort)

    def choices(self, operator: str) -> list[Choice]:
        return self.semantics.choices(self.sort, operator)

    def columns(self, kind: Type) -> list[str]:
        """The columns whose cells look like this type. It steers; the code charges for all."""
        if self.cache.column_types is None:
            rows = [*self.rows[:TYPED_ROWS], *self.unlabelled]
            cells = zip(self.grammar.columns.names, zip(*rows, strict=False), strict=False)
            self.cache.column_types = {name: column_types(column) for name, column in cells}
        return [name for name, kinds in self.cache.column_types.items() if kind in kinds]

    @property
    def bank(self) -> Bank:
        """The bank over all of this problem's rows: narrow a large problem first."""
        if self.cache.bank is None:
            self.cache.bank = Bank(self.semantics, self.rows, self.goal, self.budget)
        return self.cache.bank

    def narrowed(self, indices: Sequence[int], *, exact: bool = False) -> "Problem":
        """The same question on some of the rows; with `exact`, their labels are trusted."""
        return replace(
            self,
            rows=[self.rows[i] for i in indices],
            goal=tuple(self.goal[i] for i in indices),
            miss_bits=None if exact else self.miss_bits,
            cache=RowCache(self.cache.column_types),
        )

    def posed(
        self, sort: str, goal: Sequence[Value], rows: Sequence[Row] | None = None
    ) -> "Problem":
        """A question about a part of the answer: on these same rows, unless others are given."""
        part = replace(self, sort=sort, goal=tuple(goal), mirror_of=None)
        return part if rows is None else replace(part, rows=rows, unlabelled=(), cache=RowCache())

    def values(self, program: Program, rows: Sequence[Row] | None = None) -> Vector:
        """What a program of any sort computes on the problem's rows, or on the given ones."""
        rows = self.rows if rows is None else rows
        self.budget.spend(program.size * (4 + 0.6 * len(rows)))
        return tuple(map(self.semantics.compile(program), rows))

    def misses(self, program: Program) -> list[int]:
        """The rows on which the program is wrong."""
        if program not in self._misses:
            self._misses[program] = self.wrong(self.values(program))
        return self._misses[program]

    def wrong(self, values: Vector) -> list[int]:
        """The rows on which these values miss the goal."""
        pairs = enumerate(zip(values, self.goal, strict=True))
        return [i for i, (value, goal) in pairs if value != goal and not self._close(value, goal)]

    def bits(self, program: Program) -> int:
        return self.grammar.bits(program, self.sort)

    def cost(self, program: Program) -> float:
        """What to minimise: the program's bits, plus the price of its misses."""
        return self.bits(program) + self.price(len(self.misses(program)))

    def consider(self, program: Program, misses: list[int] | None = None) -> None:
        """Make it the best so far, if it is. Its `misses` may be known already."""
        if misses is not None:
            self._misses[program] = misses
        if self.progress.best is None or self.cost(program) < self.cost(self.progress.best):
            self.progress.best = program

    def price(self, misses: int) -> float:
        """The bits to correct this many rows; for exact labels, more than any program has."""
        if self.miss_bits is None:
            return misses * (self.limits.max_bits + 1.0)
        return correction_bits(len(self.rows), misses, self.miss_bits)

    def _close(self, value: Value, goal: Value) -> bool:
        if self.tolerance is None or not all(isinstance(n, int | Decimal) for n in (value, goal)):
            return False
        return bool(abs(value - goal) <= allowance(self.tolerance, goal))


def is_few_typed_texts(problem: Problem) -> bool:
    """The commonest task, which deduction alone mostly solves."""
    is_few = len(problem.rows) <= FEW_EXAMPLES and bool(problem.unlabelled)
    return is_few and problem.type is Type.TEXT and not (problem.noisy or problem.is_custom)
