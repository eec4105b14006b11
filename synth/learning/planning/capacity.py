"""An upper bound on the VC dimension of a class, read off the structure of its grammar.

The bounds are for rows with no missing cells, and hold whatever the limits on length and size.
"""

from synth.language.codes import SignsCode
from synth.language.grammar import Choice
from synth.language.types import Type
from synth.operators.semantics import Semantics

_FROM_BELOW = {"at_least": True, "greater": True, "reaches": True, "at_most": False, "less": False}


def vc_dimension(semantics: Semantics) -> int | None:
    """None where the class is of no kind known here, as when its dimension is infinite."""
    start = semantics.grammar.start
    if semantics.offered(start) & {"domain", "or"} or semantics.type(start) is not Type.BOOL:
        return None
    shapes = _Shapes(semantics)
    bounds = (shapes.conjunctions(), shapes.boxes(), shapes.halfspaces())
    return min((bound for bound in bounds if bound is not None), default=None)


class _Shapes:
    def __init__(self, semantics: Semantics) -> None:
        self.semantics, self.grammar = semantics, semantics.grammar
        self.top = self.grammar.sorts[self.grammar.start]
        self.columns = len(self.grammar.columns.of_type(Type.NUMBER))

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
        tests, sorts = [], [self.grammar.start]
        for sort in sorts:
            if sort not in self.grammar.sorts:
                return None
            for choice in self.grammar.sorts[sort]:
                if self._name(choice) == "and":
                    sorts += [slot for slot in dict.fromkeys(choice.slots) if slot not in sorts]
                else:
                    tests.append(self._directions(choice))
        if not all(tests):
            return None
        directions = len(set().union(*tests))
        sides = directions * self.columns
        if "and" in self.semantics.offered(self.grammar.start):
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
