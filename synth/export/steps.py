"""Named intermediate values, so that no expression is written or computed twice.

Forms name every value. A step that is used once is then written back into its place, so that what
stays named is what a person would have named. Any step may be computed on every row, whichever
branch the row takes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import ClassVar

from synth.export.expressions import names_in, substituted

Layer = dict[str, str]
"""Steps that need nothing of each other: an expression for each name."""


@dataclass
class Scope:
    """The steps of the whole row, or of one item of a list."""

    variables: tuple[str, ...] = ()
    steps: Layer = field(default_factory=dict)
    limits: list[str] = field(default_factory=list)  # tests that a value is beyond the export


class Steps:
    _atom: ClassVar[re.Pattern[str]]  # what needs no name
    _longest_inlined: ClassVar[int]  # of a step that is used once
    _longest_repeated: ClassVar[int] = 0  # of one that is written out wherever it is used

    def __init__(self) -> None:
        self.row = Scope()
        self.topic = "value"  # names the steps that are given no name
        self.pinned: set[str] = set()  # the steps that keep their names
        self._scopes = [self.row]
        self._numbers = count(1)

    def let(self, expression: str, name: str | None = None) -> str:
        """A name for the expression. A name or a short literal stands for itself."""
        if self._atom.fullmatch(expression):
            return expression
        steps = self.scope_of(expression).steps
        for known, same in steps.items():
            if same == expression:
                return known
        name = self.fresh_name(name or self.topic)
        steps[name] = expression
        return name

    def fresh_name(self, hint: str) -> str:
        stem = "_".join(re.findall("[a-z]+", hint.lower()))[:30]
        return f"{stem or 'cell'}_{next(self._numbers)}"

    @contextmanager
    def inner_scope(self, *variables: str) -> Iterator[Scope]:
        self._scopes.append(Scope(tuple(map(self.fresh_name, variables))))
        yield self._scopes[-1]
        self._scopes.pop()

    def scope_of(self, expression: str) -> Scope:
        """The outermost scope in which all that the expression names is known."""
        names = set(names_in(expression))
        inner_first = reversed(self._scopes)
        return next((s for s in inner_first if names & {*s.variables, *s.steps}), self.row)

    def resolved(self, scope: Scope, result: str) -> tuple[list[Layer], str]:
        """The steps that the result needs, each in the first layer that can hold it, and it."""
        uses = Counter(names_in(result))
        for name, expression in reversed(scope.steps.items()):
            if name in uses:
                uses.update(names_in(expression))
        self.pinned.update(uses.keys() - scope.steps.keys())  # or each item would compute them
        layers: list[Layer] = []
        depths: dict[str, int] = {}
        inlined: dict[str, str] = {}
        for name in filter(uses.__contains__, scope.steps):
            expression = substituted(scope.steps[name], inlined)
            longest = self._longest_inlined if uses[name] == 1 else self._longest_repeated
            if len(expression) <= longest and name not in self.pinned:
                inlined[name] = expression
                continue
            depth = 1 + max((depths.get(n, -1) for n in names_in(expression)), default=-1)
            if depth == len(layers):
                layers.append({})
            layers[depth][name], depths[name] = expression, depth
        return layers, substituted(result, inlined)
