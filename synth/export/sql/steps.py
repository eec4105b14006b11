"""Named intermediate values, so that no expression is written or computed twice.

Every step is computed on every row, whichever branch the row takes. So none may raise an error.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

ATOM = re.compile(r"[a-z_]+[0-9]+|[0-9]+|true|false|'[^']*'|\(-[0-9]+\)")
NAME = re.compile(r"\b[a-z_]+_[0-9]+\b")

Layer = dict[str, str]
"""Steps that need nothing of each other: an expression for each name."""


@dataclass
class Scope:
    """The steps of the whole row, or of one item of a list."""

    variables: tuple[str, ...] = ()
    steps: Layer = field(default_factory=dict)
    limits: list[str] = field(default_factory=list)  # tests that a value is beyond the query

    def layers(self, result: str) -> list[Layer]:
        """The steps that the result needs, each in the first layer that can hold it."""
        needed = set(NAME.findall(result))
        for name, expression in reversed(self.steps.items()):
            if name in needed:
                needed.update(NAME.findall(expression))
        layers: list[Layer] = []
        depths: dict[str, int] = {}
        for name, expression in self.steps.items():
            if name in needed:
                depth = 1 + max((depths.get(n, -1) for n in NAME.findall(expression)), default=-1)
                if depth == len(layers):
                    layers.append({})
                layers[depth][name], depths[name] = expression, depth
        return layers


class Steps:
    def __init__(self) -> None:
        self.row = Scope()
        self.topic = "value"  # names the steps that are given no name
        self._scopes = [self.row]
        self._numbers = count(1)

    def let(self, expression: str, name: str | None = None) -> str:
        """A name for the expression. A name or a short literal stands for itself."""
        if ATOM.fullmatch(expression):
            return expression
        steps = self._scope_of(expression).steps
        for known, same in steps.items():
            if same == expression:
                return known
        name = self.fresh_name(name or self.topic)
        steps[name] = expression
        return name

    def give_up(self, test: str) -> None:
        """Where the test holds, the whole output is NULL: a mere failure might pick a branch."""
        limits, name = self._scope_of(test).limits, self.let(test, "too_long")
        if name not in limits:
            limits.append(name)

    def fresh_name(self, hint: str) -> str:
        stem = "_".join(re.findall("[a-z]+", hint.lower()))[:30]
        return f"{stem or 'cell'}_{next(self._numbers)}"

    @contextmanager
    def inner_scope(self, *variables: str) -> Iterator[Scope]:
        self._scopes.append(Scope(tuple(map(self.fresh_name, variables))))
        yield self._scopes[-1]
        self._scopes.pop()

    def _scope_of(self, expression: str) -> Scope:
        """The outermost scope in which all that the expression names is known."""
        names = set(NAME.findall(expression))
        inner_first = reversed(self._scopes)
        return next((s for s in inner_first if names & {*s.variables, *s.steps}), self.row)
