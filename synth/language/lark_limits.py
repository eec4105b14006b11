"""The size that a .lark file will have once lark has written it out, found before lark tries.

Lark multiplies out every option and group, and copies a terminal into each one that mentions it,
so a few lines can stand for more than any machine holds.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import prod
from typing import Any

from lark import Token, Tree
from lark.grammar import Symbol

from synth.errors import InputError
from synth.language.graphs import check_chains

MOST_PRODUCTIONS = 2000
MOST_SYMBOLS = 50_000


class Definitions:
    """The rules and terminals of a file and its imports, by the names that they are given there."""

    def __init__(self) -> None:
        self._bodies: dict[str, list[Any]] = defaultdict(list)
        self._symbols: dict[str, int] = {}

    def add(self, statements: Any) -> None:
        """Take in one file, as lark's grammar of grammars has parsed it."""
        productions = 0
        for rule in (*statements.find_data("rule"), *statements.find_data("term")):
            name = next(str(child) for child in rule.children if isinstance(child, Token))
            body = rule.children[-1]
            self._bodies[name].append(body)
            if rule.data == "rule":
                productions += _alternatives(body)
                _check_template(name, rule)
            if productions > MOST_PRODUCTIONS:
                raise InputError(
                    f"rule {name} takes it over the limit of {MOST_PRODUCTIONS:,} alternatives, "
                    "with options and groups written out"
                )
        for statement in statements.find_data("import"):
            path, *renamed = statement.children
            if renamed and isinstance(renamed[0], Token):
                original = Tree("value", [Symbol(str(path.children[-1]))])
                self._bodies[str(renamed[0])].append(original)

    def check(self) -> None:
        check_chains({name: list(_mentions(bodies)) for name, bodies in self._bodies.items()})
        total = 0
        for name in self._bodies:
            total += self._written_out(name)
            if total > MOST_SYMBOLS:
                raise InputError(
                    f"{name} takes it over the limit of {MOST_SYMBOLS:,} symbols, with terminals "
                    "and repetitions written out"
                )

    def _written_out(self, name: str) -> int:
        if name not in self._symbols:
            self._symbols[name] = 1  # lark refuses a terminal that contains itself
            in_terminal = name.isupper()
            self._symbols[name] = sum([self._size(b, in_terminal) for b in self._bodies[name]])
        return self._symbols[name]

    def _size(self, body: Any, in_terminal: bool) -> int:
        size, waiting = 0, [(body, 1)]
        for part, copies in waiting:
            if isinstance(part, Symbol):
                is_copied = in_terminal and part.name in self._bodies
                size += copies * (self._written_out(part.name) if is_copied else 1)
            elif isinstance(part, Tree) and part.data in ("literal", "range"):
                size += copies
            elif isinstance(part, Tree):
                repeats = 1 if in_terminal else _most_repeats(part)  # a regex keeps them short
                waiting += [(child, copies * repeats) for child in part.children]
        return size


def _mentions(bodies: list[Any]) -> Iterator[str]:
    for body in bodies:
        yield from (symbol.name for symbol in body.scan_values(lambda v: isinstance(v, Symbol)))


def _most_repeats(part: Any) -> int:
    if part.data != "expr" or part.children[1] != "~":
        return 1
    count = part.children[-1]
    if len(count) > len(str(MOST_SYMBOLS)):
        raise InputError(f"a repetition is over the limit of {MOST_SYMBOLS:,}")
    return abs(int(count))


def _alternatives(part: Any) -> int:
    """How many plain alternatives a part of a rule stands for, up to just over the limit."""
    if not isinstance(part, Tree):
        return 1
    counts = [_alternatives(child) for child in part.children]
    count = sum(counts) if part.data == "expansions" else prod(counts)
    if part.data == "expr" and part.children[1] == "~":
        count = count ** min(_most_repeats(part), MOST_PRODUCTIONS.bit_length())
        count += _most_repeats(part) * (len(part.children) > 3)  # a range of repetitions
    elif part.data in ("expr", "maybe"):
        count += 1
    return min(count, MOST_PRODUCTIONS + 1)


def _check_template(name: str, rule: Any) -> None:
    """A template that passes on a template of its parameter can expand without end."""
    if any(parameters.children for parameters in rule.find_data("template_params")):
        for usage in rule.find_data("template_usage"):
            if len(list(usage.find_data("template_usage"))) > 1:
                raise InputError(f"the template {name} may not pass one template to another")
