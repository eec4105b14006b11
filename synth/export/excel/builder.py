"""A formula being built: its literals, its named steps, and Excel's limits."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from synth.export.excel.operands import Value
from synth.export.expressions import QUOTED, depth_of, names_in, renamed
from synth.export.operands import InexactError, Kind
from synth.export.steps import Scope, Steps
from synth.learning.specimens import Specimens

LONGEST_FORMULA = 8192
DEEPEST_NESTING = 64
MOST_NAMES = 126  # of one LET
MOST_ARGUMENTS = 254
LONGEST_LITERAL = 255  # UTF-16 units
LONGEST_TEXT = 32767
SURE_FUNCTIONS = frozenset({
    "ABS", "AND", "CHAR", "EXACT", "IF", "INT", "LEN", "LOWER", "MAX", "MIN", "NOT", "OR", "PROPER",
    "REGEXREPLACE", "REGEXTEST", "ROUND", "SUBSTITUTE", "TRIM", "UNICHAR", "UPPER",
})  # fmt: skip
"""Those that give an error only where an argument is one."""
FAILURE = "NA()"


class Excel(Steps):
    _atom = re.compile(r'[a-z_]+_[0-9]+|\$?[A-Z]+\$?[0-9]+|[0-9.]+|TRUE|FALSE|(?:"[^"]*")+')
    _longest_inlined = 150
    _longest_repeated = 9

    def __init__(self, cells: Mapping[str, str], specimens: Specimens | None) -> None:
        """`cells` has a reference for each column, and a range for each `table!column`."""
        super().__init__()
        self.cells, self.specimens = cells, specimens
        self.texts: Sequence[str] = ()  # the specimens of the reader at hand
        self.read: Callable[[str], Any] = str  # and what it makes of a text
        self._failing: set[str] = set()
        self._calls: dict[str, tuple[str, Sequence[str]]] = {}
        self._names: list[str] = []

    def formula(self, output: str) -> str:
        code = self._with_steps(self.row, output)
        code = f'IFERROR({code},"")' if self.can_fail(output) else code
        used = [name for name in self._names if name in names_in(code)]
        code = "=" + renamed(code, _tidy_names(used))
        if (length := len(code.encode("utf-16-le")) // 2) > LONGEST_FORMULA:
            raise InexactError(f"a formula of {length:,} characters, past {LONGEST_FORMULA:,},")
        if depth_of(code) > DEEPEST_NESTING:
            raise InexactError(f"a formula that nests more than {DEEPEST_NESTING} deep")
        return code

    def may_hold(self, characters: str) -> bool:
        """Whether a regex finds anything among the characters of the table."""
        return not self.specimens or bool(re.search(characters, self.specimens.characters))

    # Steps

    def let(self, expression: str, name: str | None = None, *, sure: bool = False) -> str:
        """`sure` says that it fails only where a step in it does."""
        step = super().let(expression, name)
        if step != expression and self.can_fail(expression, sure=sure):
            self._failing.add(step)
        return step

    def fresh_name(self, hint: str) -> str:
        self._names.append(super().fresh_name(hint))
        return self._names[-1]

    def text(self, expression: str, name: str | None = None, *, sure: bool = False) -> Value:
        return Value(Kind.TEXT, self.let(expression, name, sure=sure))

    def test(self, expression: str, *, sure: bool = False) -> Value:
        return Value(Kind.BOOL, self.let(expression, "test", sure=sure))

    def number(self, expression: str, name: str | None = None, **traits: Any) -> Value:
        return Value(Kind.NUMBER, self.let(expression, name), **traits)

    def call(self, function: str, arguments: Sequence[str], name: str | None = None) -> str:
        """A step whose arguments `arguments_of` can give again, to flatten nested calls."""
        if len(arguments) > MOST_ARGUMENTS:
            raise InexactError(f"{function} of more than {MOST_ARGUMENTS} arguments")
        step = self.let(f"{function}({','.join(arguments)})", name)
        self._calls[step] = function, arguments
        return step

    def arguments_of(self, function: str, step: str) -> Sequence[str] | None:
        called, arguments = self._calls.get(step, ("", ()))
        return arguments if called == function else None

    def function(self, variables: Sequence[str], body: Callable[..., str]) -> str:
        with self.inner_scope(*variables) as scope:
            result = body(*scope.variables)
        return f"LAMBDA({','.join(scope.variables)},{self._with_steps(scope, result)})"

    def _with_steps(self, scope: Scope, result: str) -> str:
        layers, result = self.resolved(scope, result)
        steps = [f"{name},{expression}" for layer in layers for name, expression in layer.items()]
        if len(steps) > MOST_NAMES:
            raise InexactError(f"a formula that names more than {MOST_NAMES} values")
        return f"LET({','.join(steps)},{result})" if steps else result

    # Failure

    def can_fail(self, expression: str, *, sure: bool = False) -> bool:
        code = re.sub(QUOTED, "", expression)
        is_risky = "/" in code or not SURE_FUNCTIONS.issuperset(re.findall(r"([\w.]+)\(", code))
        return (is_risky and not sure) or not self._failing.isdisjoint(names_in(code))

    def or_else(self, first: str, second: str, name: str = "value") -> str:
        if not self.can_fail(first):
            return self.let(first)
        return self.caught(f"IFERROR({first},{second})", name, can_fail=self.can_fail(second))

    def caught(self, expression: str, name: str | None = None, *, can_fail: bool = False) -> str:
        """A step that deals with the errors of those in it."""
        step = super().let(expression, name)
        if can_fail:
            self._failing.add(step)
        return step

    def trusted(self, step: str) -> str:
        """The step, noting that it cannot fail after all."""
        self._failing.discard(step)
        return step

    def holds(self, test: Value) -> str:
        return test.holds or self.or_else(test.code, "FALSE", "test")

    # Literals

    def literal(self, text: str) -> str:
        """Invisible characters are written by their codes, and a long text in several parts."""
        if any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text):
            raise InexactError("a text with NUL, or that is not Unicode,")
        parts: list[str] = []
        for is_printable, run in groupby(text, str.isprintable):
            piece = "".join(run)
            parts += _quoted(piece) if is_printable else map(_character, piece)
        return self.let("&".join(parts) or '""', "text")

    def constant(self, value: Any) -> str:
        if isinstance(value, str):
            return self.literal(value)
        return str(value).upper() if isinstance(value, bool) else self.let(numeral(value), "number")

    def array(self, values: Sequence[Any]) -> str | None:
        """None where a text cannot stand in an array constant."""
        items = [self.literal(v) if isinstance(v, str) else numeral(v) for v in values]
        return None if any(map(names_in, items)) else f"{{{','.join(items)}}}"


def numeral(number: int | Decimal) -> str:
    if number and not -300 < Decimal(number).adjusted() < 300:
        raise InexactError("a constant beyond 1E±300")
    return f"{float(number):.15G}"


def is_reference(code: str) -> bool:
    return bool(re.fullmatch(r"\$?[A-Z]+\$?[0-9]+", code))


def _quoted(text: str) -> list[str]:
    """It is also cut inside any `_x0041_`, which a workbook's XML takes for an escape."""
    size = LONGEST_LITERAL // 2 if max(text) > "\uffff" or '"' in text else LONGEST_LITERAL
    pieces = re.split("(?<=_)(?=x[0-9a-fA-F]{4}_)", text)
    parts = (piece[at : at + size] for piece in pieces for at in range(0, len(piece), size))
    return ['"' + part.replace('"', '""') + '"' for part in parts]


def _character(character: str) -> str:
    return f"{'CHAR' if character.isascii() else 'UNICHAR'}({ord(character)})"


def _tidy_names(names: Sequence[str]) -> dict[str, str]:
    """A number stays only where it tells two names apart."""
    stems = {name: name.rpartition("_")[0] for name in names}
    totals, seen, tidy = Counter(stems.values()), Counter[str](), {}
    for name, stem in stems.items():
        seen[stem] += 1
        tidy[name] = stem if totals[stem] == 1 else f"{stem}_{seen[stem]}"
    return tidy
