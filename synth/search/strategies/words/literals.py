"""Constants that were solved on the probe rows, made into literals that suit the other rows too."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from synth.language.grammar import Choice
from synth.language.program import Node, Program
from synth.language.types import Type
from synth.search.problem import Problem

CHECKED_ROWS = 48
MOST_LISTED = 256  # a terminal with no more literals than this is in the bank whole


class Filler(NamedTuple):
    """A way to fill a slot with a constant."""

    slot: str
    node: Callable[[int], Node] | Choice


def constant_fillers(problem: Problem, slot: str) -> list[Filler]:
    if slot in problem.grammar.terminals:
        return [Filler(slot, int)] if _is_open(problem, slot) else []
    leaves = problem.semantics.choices(slot, "leaf")
    return [Filler(slot, leaf) for leaf in leaves if _is_open(problem, leaf.slots[0])]


def literal(problem: Problem, value: int, fillers: Sequence[Filler], most_bits: int) -> Node | None:
    """The value in the first filler that can write it in so few bits."""
    for slot, node in fillers:
        try:
            if problem.grammar.bits(node(value), slot) <= most_bits:
                return node(value)
        except ValueError:  # not a literal of this terminal
            continue
    return None


def mended(
    problem: Problem,
    fill: Callable[[Node], Program],
    value: int,
    known: int,
    fillers: Sequence[Filler],
    most: int,
) -> Program | None:
    """Sets any bit that the probes left open, where more rows are right for it."""
    rows, goal = problem.rows[:CHECKED_ROWS], problem.goal[:CHECKED_ROWS]

    def misses(constant: int) -> int:
        if (node := literal(problem, constant, fillers, most)) is None:
            return len(rows) + 1
        values = problem.values(fill(node), rows)
        return sum(ours != wanted for ours, wanted in zip(values, goal, strict=True))

    fewest = misses(value)
    for bit in range(problem.semantics.width):
        is_open = 0 < fewest <= len(rows) and not known >> bit & 1
        if is_open and (missed := misses(value | 1 << bit)) < fewest:
            value, fewest = value | 1 << bit, missed
    return None if fewest > len(rows) else fill(literal(problem, value, fillers, most))


def _is_open(problem: Problem, name: str) -> bool:
    terminal = problem.grammar.terminals.get(name)
    if terminal is None or terminal.is_column or terminal.type not in (Type.WORD, Type.INT):
        return False
    longest = terminal.code.longest
    return longest is None or 1 << longest > MOST_LISTED
