"""Calls of each operator on random values that its slots can really hold."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from synth.language.grammar import NEVER, Choice
from synth.language.types import Row, Type, Value, read_list, type_of
from synth.operators.guard import Guard
from synth.operators.placeholders import is_sequence
from synth.operators.semantics import Semantics, attempt

ROWS, ROUNDS, LITERALS = 5, 3, 12
TRIALS, ATTEMPTS = 40, 120
RELATED = 0.3  # the chance that an argument is a part of another, or equal to it


class Trial(NamedTuple):
    arguments: tuple[Value, ...]
    result: Value


class Samples:
    """For each of a few rows, some values of each sort, grown by random operators."""

    def __init__(self, semantics: Semantics, rows: Sequence[Row], spend: Callable[[int], None]):
        self.semantics, self.grammar, self.spend = semantics, semantics.grammar, spend
        self.random = Random(0)
        self.rows = [self._in_a_lambda(row) for row in islice(dict.fromkeys(rows), ROWS)]
        self._values: dict[tuple[Any, int], list[Value]] = {}
        self._met: set[Guard] = set()
        for _ in range(ROUNDS):
            for sort, choices in reversed(self.grammar.sorts.items()):
                for choice in choices:
                    self._grow(sort, choice)

    def trials(self, choice: Choice) -> list[Trial]:
        """Distinct calls that give a value."""
        found: dict[tuple[Value, ...], Value] = {}
        for number in range(ATTEMPTS):
            arguments = self._arguments(choice, number % len(self.rows), RELATED)
            if arguments is not None and arguments not in found and len(found) < TRIALS:
                found[arguments] = self._run(choice, arguments)
        return [Trial(*call) for call in found.items() if call[1] is not None]

    def _grow(self, sort: str, choice: Choice) -> None:
        for row, cells in enumerate(self.rows):
            values = self._values.setdefault((sort, row), [])
            if not choice.slots:
                made = [self.semantics.compile(choice())(cells)]
            elif self.semantics.operators[choice.production].is_identity:
                made = self._operands(choice, 0, row)[:LITERALS]
            else:
                arguments = self._arguments(choice, row, 0)
                made = [] if arguments is None else [self._run(choice, arguments)]
            values += [value for value in made if value is not None and value not in values]

    def _run(self, choice: Choice, arguments: Sequence[Value]) -> Value:
        self.spend(10)
        guard = self.semantics.operators[choice.production].guard
        if guard and guard not in self._met:
            self._met.add(guard)
            guard.find_limits(arguments)
        return attempt(self.semantics.meaning(choice.production), *arguments)

    def _arguments(self, choice: Choice, row: int, related: float) -> tuple[Value, ...] | None:
        arguments: list[Value] = []
        lambdas = self.semantics.operators[choice.production].lambdas
        for position, slot in enumerate(choice.slots):
            if not (values := self._operands(choice, position, row)):
                return None
            value = self.random.choice(values)
            if position in lambdas:
                value = _Function(type_of(value), self.random.randrange(1000))
            elif arguments and slot in self.grammar.sorts and self.random.random() < related:
                alike = [part for part in self._parts(arguments[0]) if type(part) is type(value)]
                value = self.random.choice(alike or [value])
            arguments.append(value)
        return tuple(arguments)

    def _parts(self, whole: Value) -> Iterator[Value]:
        yield whole
        if is_sequence(whole) and whole:
            cut = self.random.randrange(len(whole))
            yield from (whole[cut], whole[cut], whole[:cut], whole[cut:], cut)

    def _operands(self, choice: Choice, position: int, row: int) -> list[Value]:
        slot = choice.slots[position]
        if slot in self.grammar.sorts:
            return self._values.get((slot, row), [])
        key = (choice.production, position), row
        if key not in self._values:
            read = (self.semantics.argument(*key[0], node) for node in self._literals(slot, row))
            self._values[key] = [v for f in read if (v := f(self.rows[row])) is not None]
        return self._values[key]

    def _literals(self, name: str, row: int) -> list[Value]:
        terminal, least = self.grammar.terminals[name], self.grammar.least_bits(name)
        if terminal.type is Type.TEXT and terminal.code.longest is None:
            marks = [c for cell in self.rows[row][:-1] for c in cell[:40] if not c.isalnum()]
            return list(dict.fromkeys([*marks[:3], "a", "-", ""]))
        lengths = range(least, least + LITERALS) if least < NEVER else ()
        nodes = (node for bits in lengths for node in terminal.code.values(bits))
        return list(islice(nodes, 4 * LITERALS if terminal.is_column else LITERALS))

    def _in_a_lambda(self, row: Row) -> Row:
        """So that `item` and `position` have values."""
        items = [item for cell in row for item in read_list(cell) or ()]
        return (*row, (self.random.choice(items or [3]), self.random.randrange(4)))


class _Function(NamedTuple):
    """An arbitrary function of a lambda's first argument."""

    gives: Type
    seed: int

    def __call__(self, item: Value = None, *_: Value) -> Value:
        number = self.seed
        with suppress(ValueError):  # an integer too long to write
            number = zlib.crc32(f"{self.seed} {item}".encode(errors="replace")) >> 8
        made = {
            Type.BOOL: number % 3 > 0,
            Type.LIST: (item,) * (number % 3),
            Type.TEXT: f"{number}",
        }
        return made.get(self.gives, number % 50)
