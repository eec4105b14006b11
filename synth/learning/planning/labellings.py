"""The ways that a grammar's programs can label given points."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise, product
from math import ceil
from operator import itemgetter
from typing import NamedTuple

from synth.language.grammar import Choice, Limits
from synth.language.program import Node, Program
from synth.language.rule_codes import GridCode
from synth.language.rulers import ORDERED_CODES
from synth.language.terminals import Terminal
from synth.language.types import Row, Type, Value, read_number
from synth.operators.semantics import Semantics, applied
from synth.search.bitsets import bitset
from synth.search.enumerator import Enumerator
from synth.search.literals import spells
from synth.search.strategies.rules.cuts import shortest_between

LISTED_LITERALS, SHORT_LITERALS = 1024, 24  # all of a terminal's, or else only its shortest
LONGEST_LISTED = 40  # bits
_COMPARISONS = ("at_least", "at_most", "greater", "less", "within", "reaches", "equal", "unequal")


class _Filling(NamedTuple):
    node: Node
    bits: int
    size: int
    values: tuple[Value, ...] | None  # None for a literal or a lambda's body
    round: int


class _OutOfWorkError(Exception):
    pass


class Closure:
    """Every vector of values that each sort has on the points, by semi-naive evaluation."""

    def __init__(
        self, semantics: Semantics, limits: Limits, points: Sequence[Row], work: float
    ) -> None:
        self.semantics, self.grammar, self.limits = semantics, semantics.grammar, limits
        self.points, self.work, self.is_complete = points, work, True
        slots = self.grammar.below(self.grammar.start)
        self.sorts = [slot for slot in reversed(slots) if slot in self.grammar.sorts]
        self.found: dict[str, dict[object, _Filling]] = {sort: {} for sort in self.sorts}
        self.literals = {s: self._literals(s) for s in slots if s in self.grammar.terminals}

    def labellings(self) -> dict[int, Program]:
        """The shortest programs come first."""
        try:
            number = 1
            while self._round(number):
                number += 1
        except _OutOfWorkError:
            self.is_complete = False
        labellings: dict[int, Program] = {}
        for filling in sorted(self.found[self.grammar.start].values(), key=lambda f: f.bits):
            if all(value in (0, 1) for value in filling.values or ()):
                labellings.setdefault(bitset(filling.values or ()), filling.node)
        return labellings

    def _round(self, number: int) -> bool:
        """Combines what the last round found with all that was known. False if nothing is new."""
        known = {sort: list(found.values()) for sort, found in self.found.items()}
        for sort in self.sorts:
            for choice in self.grammar.sorts[sort]:
                options = [self._options(choice, at, known) for at in range(len(choice.slots))]
                for operands in _with_a_recent_one(options, number - 1):
                    self._add(sort, choice, operands, number)
        return any(f.round == number for found in self.found.values() for f in found.values())

    def _options(self, choice: Choice, at: int, known: dict[str, list[_Filling]]) -> list[_Filling]:
        slot = choice.slots[at]
        if at not in self.semantics.operators[choice.production].lambdas:
            return self.literals[slot] if slot in self.literals else known[slot]
        self.is_complete = False
        enumerator = Enumerator(self.grammar, self.limits)
        bodies = (p for b in enumerator.lengths.of(slot) for p in enumerator.with_bits(slot, b))
        shortest = islice(bodies, SHORT_LITERALS)
        return [_Filling(p, self.grammar.bits(p, slot), p.size, None, 0) for p in shortest]

    def _add(self, sort: str, choice: Choice, operands: Sequence[_Filling], number: int) -> None:
        self.work -= 10 + len(self.points)
        if self.work < 0:
            raise _OutOfWorkError
        bits = choice.bits + sum(operand.bits for operand in operands)
        size = 1 + sum(operand.size for operand in operands)
        if bits > self.limits.max_bits or size > (self.limits.max_size or size):
            return
        program = choice(*(operand.node for operand in operands))
        values = self._values(program, operands)
        key = (values, tuple(map(type, values)), self.limits.max_size and size)
        with suppress(TypeError):  # a value that cannot be compared with others
            if key not in self.found[sort] or bits < self.found[sort][key].bits:
                self.found[sort][key] = _Filling(program, bits, size, values, number)
            return
        self.is_complete = False

    def _values(self, program: Program, operands: Sequence[_Filling]) -> tuple[Value, ...]:
        operator = self.semantics.operators[program.production]
        vectors = [operand.values for operand in operands if operand.values is not None]
        if not 0 < len(vectors) == len(operands) or operator.is_identity:
            self.work -= (4 + len(self.points)) * program.size
            return tuple(map(self.semantics.compile(program), self.points))
        meaning = self.semantics.meaning(program.production)
        evaluate = applied(meaning, [*map(itemgetter, range(len(vectors)))], strict=operator.strict)
        return tuple(map(evaluate, zip(*vectors, strict=True)))

    def _literals(self, slot: str) -> list[_Filling]:
        """All where they are few. Otherwise the shortest, and those that the points suggest."""
        terminal = self.grammar.terminals[slot]
        code, lengths = terminal.code, range(min(self.limits.max_bits, LONGEST_LISTED) + 1)
        values = list(islice((v for b in lengths for v in code.values(b)), LISTED_LITERALS + 1))
        longest = min(
            self.limits.max_bits, self.limits.max_bits if code.longest is None else code.longest
        )
        if len(values) > LISTED_LITERALS or longest > LONGEST_LISTED:
            suggested = [value for value in self._suggested(slot) if _is_literal(terminal, value)]
            is_enough = type(code) in ORDERED_CODES and self._is_only_compared(slot)
            values = [*values[: 1 if is_enough else SHORT_LITERALS], *suggested]
            self.is_complete &= is_enough
        return [_Filling(v, code.bits(v), 0, None, 0) for v in dict.fromkeys(values)]

    def _suggested(self, slot: str) -> Iterator[Node]:
        """Each cell, and the shortest numbers between the cells' and beyond them."""
        cells = list(dict.fromkeys(cell for point in self.points for cell in point))
        numbers = sorted({n for n in map(read_number, cells) if n is not None})
        reach = 10 * (max((ceil(abs(Fraction(n))) for n in numbers), default=0) + 1)
        if isinstance(code := self.grammar.terminals[slot].code, GridCode):
            steps = (int(Fraction(n) * code.steps // 1) + up for n in numbers for up in (0, 1))
            yield from ((step, code.steps) for step in (0, *steps, code.steps))
            return
        yield from (*cells, *numbers)
        for low, high in pairwise([-reach, *numbers, reach]):
            margin = Decimal(high - low).scaleb(-9)
            yield shortest_between(low, high - margin, takes_high=True)
            yield from (int(low // 1) + 1, ceil(high) - 1)

    def _is_only_compared(self, slot: str) -> bool:
        """Whether a literal matters only by its place among the points' own numbers."""
        terminals, operators = self.grammar.terminals, self.semantics.operators
        return all(
            operators[choice.production].name in _COMPARISONS
            and not operators[choice.production].guard
            and terminals.keys() >= {*choice.slots}
            and any(terminals[other].is_column for other in choice.slots)
            for sort in self.sorts
            for choice in self.grammar.sorts[sort]
            if slot in choice.slots
        )


def _is_literal(terminal: Terminal, value: Node) -> bool:
    return isinstance(value, str) == (terminal.type is Type.TEXT) and spells(terminal, value)


def _with_a_recent_one(
    options: Sequence[list[_Filling]], last: int
) -> Iterator[Sequence[_Filling]]:
    """Each combination once, over all the rounds. Literals are of round 0."""
    if not options and not last:
        yield ()
    for first, choices in enumerate(options):
        earlier = [[f for f in others if f.round < last] for others in options[:first]]
        yield from product(*earlier, [f for f in choices if f.round == last], *options[first + 1 :])
