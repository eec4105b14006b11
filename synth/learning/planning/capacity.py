"""An upper bound on the VC dimension of a class, read off the structure of its grammar.

The bounds are for rows with no missing cells, and hold whatever the limits on length and size.
"""

from collections.abc import Callable, Sequence
from functools import cache

from synth.bounds.numerics import least_integer
from synth.bounds.vc import sauer
from synth.language.codes import SignsCode
from synth.language.grammar import Choice
from synth.language.program import Program
from synth.language.types import Type
from synth.operators.semantics import Semantics

_FROM_BELOW = {"at_least": True, "greater": True, "reaches": True, "at_most": False, "less": False}


def vc_dimension(semantics: Semantics) -> int | None:
    """None where the class is of no kind known here, as when its dimension is infinite."""
    start = semantics.grammar.start
    if semantics.offered(start) & {"domain", "or"} or semantics.type(start) is not Type.BOOL:
        return None
    return _Shapes(semantics, semantics.grammar.sorts[start]).dimension()


def union_dimensions(semantics: Semantics) -> Callable[[int], int] | None:
    """Where the programs are unions of shapes of known dimension: that of unions of up to k.

    On a line k intervals shatter 2k points. Otherwise k shapes have at most S(m)^k labellings,
    which falls short of 2^m from some m on (Blumer et al. 1989).
    """
    grammar, sorts, shapes = semantics.grammar, [semantics.grammar.start], []
    for sort in sorts:
        for choice in grammar.sorts.get(sort, ()):
            if choice in semantics.choices(sort, "or"):
                sorts += [slot for slot in dict.fromkeys(choice.slots) if slot not in sorts]
            else:
                shapes.append(choice)
    if "or" not in semantics.offered(grammar.start) or not grammar.sorts.keys() >= {*sorts}:
        return None
    one = _Shapes(semantics, shapes)
    if (dimension := one.dimension()) is None:
        return None

    @cache
    def of_union(count: int) -> int:
        if count == 1 or (one.columns == 1 and one.boxes() is not None):
            return count * dimension
        unshattered = least_integer(
            lambda rows: sauer(dimension, rows) ** count < 2**rows, count * dimension + 1
        )
        return unshattered - 1

    return of_union


def union_size(semantics: Semantics, program: Program) -> int:
    """How many shapes `or` joins at the top."""
    if semantics.operators[program.production].name != "or":
        return 1
    return sum(union_size(semantics, c) if isinstance(c, Program) else 1 for c in program.children)


class _Shapes:
    def __init__(self, semantics: Semantics, top: Sequence[Choice]) -> None:
        self.semantics, self.grammar, self.top = semantics, semantics.grammar, top
        self.columns = len(self.grammar.columns.of_type(Type.NUMBER))

    def dimension(self) -> int | None:
        bounds = (self.conjunctions(), self.boxes(), self.halfspaces())
        return min((bound for bound in bounds if bound is not None), default=None)

    def conjunctions(self) -> int | None:
        """n for n Boolean columns; but the four conjunctions of one column shatter two rows."""
        sizes = []
        for choice in self.top:
            if self._name(choice) == "all_hold" and choice.slots[0] in self.grammar.terminals:
                code = self.grammar.terminals[choice.slots[0]].code
                if not isinstance(code, SignsCode):
                    return None
                sizes.append(len(code.allowed))
            elif self._name(choice) not in ("true", "false"):
                return None
        return max(2, *sizes) if sizes else None

    def boxes(self) -> int | None:
        """Conjunctions of bounds on columns.

        A row that one of them can exclude alone is the extreme on some side, so no more rows
        than sides are shattered. Without `and`, counting the labellings may give less.
        """
        tests, choices = [], list(self.top)
        for choice in choices:
            if self._name(choice) != "and":
                tests.append(self._directions(choice))
            elif not self.grammar.sorts.keys() >= {*choice.slots}:
                return None
            else:
                below = (other for slot in choice.slots for other in self.grammar.sorts[slot])
                choices += [other for other in dict.fromkeys(below) if other not in choices]
        if not all(tests):
            return None
        directions = len(set().union(*tests))
        sides = directions * self.columns
        if "and" in map(self._name, self.top):
            return sides
        is_interval = any(len(test) > 1 for test in tests)

        def labellings(rows: int) -> int:
            """All, none, and for each column the other runs of rows that its tests can pick."""
            runs = rows * (rows + 1) // 2 - 1 if is_interval else directions * (rows - 1)
            return 2 + self.columns * runs

        return max((rows for rows in range(1, sides + 1) if 2**rows <= labellings(rows)), default=0)

    def halfspaces(self) -> int | None:
        """r + 1, for one comparison of two sums of r columns."""
        for choice in self.top:
            if self._name(choice) not in _FROM_BELOW or self._name(choice) == "reaches":
                return None
            if not all(map(self._is_linear, choice.slots)):
                return None
        return self.columns + 1

    def _name(self, choice: Choice) -> str:
        return self.semantics.operators[choice.production].name

    def _directions(self, choice: Choice) -> set[bool]:
        """From where a test of one column against constants bounds it; empty for other tests."""
        name, slots = self._name(choice), choice.slots
        if name in _FROM_BELOW and self._is_column(slots[0]) and self._is_constant(slots[1]):
            return {_FROM_BELOW[name]}
        if name == "within" and self._is_column(slots[1]):
            return {True, False} if all(map(self._is_constant, slots[::2])) else set()
        return set()

    def _is_column(self, slot: str) -> bool:
        terminal = self.grammar.terminals.get(slot)
        return terminal is not None and terminal.is_column and terminal.type is Type.NUMBER

    def _is_constant(self, slot: str) -> bool:
        terminal = self.grammar.terminals.get(slot)
        return terminal is not None and not terminal.is_column

    def _is_linear(self, slot: str) -> bool:
        for part in self.grammar.below(slot):
            if part in self.grammar.terminals and not (
                self._is_column(part) or self._is_constant(part)
            ):
                return False
            for choice in self.grammar.sorts.get(part, ()):
                name = self._name(choice)
                is_scaling = name == "multiply" and any(map(self._is_constant, choice.slots))
                if not is_scaling and name not in ("leaf", "add", "subtract", "negate"):
                    return False
        return True
