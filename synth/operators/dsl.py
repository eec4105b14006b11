"""A DSL: a syntax, and an operator for each of its aliases."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, partial

from synth.errors import InputError
from synth.language.library import built_in_grammars
from synth.language.program import Production
from synth.language.syntax import LONE_TERMINAL, Syntax
from synth.language.types import Type, read_number, type_of
from synth.operators.core import leaf
from synth.operators.declaration import Operator
from synth.operators.lookups import Tables
from synth.operators.registry import built_in_operators
from synth.operators.user import Functions, user_operator


class Dsl:
    def __init__(
        self, syntax: Syntax, functions: Functions | None = None, tables: Tables | None = None
    ) -> None:
        self.tables = tables or {}
        self.syntax = syntax
        self.functions = {name.rstrip("_"): f for name, f in (functions or {}).items()}

    @property
    def is_custom(self) -> bool:
        """Whether the grammar, or any of its operators, is a user's."""
        has_users = any(map(self.is_users, self.syntax.productions))
        return has_users or self.syntax.name not in built_in_grammars()

    def is_users(self, production: Production) -> bool:
        return production.operator.rstrip("_") in self.functions

    @cached_property
    def operators(self) -> Mapping[Production, Operator]:
        """Raises InputError, naming the place, for an alias with no meaning."""
        return {p: self.operator(p) for p in self.syntax.productions if p.operator}

    def complaints(self) -> list[str]:
        """What has gone wrong with the user's functions so far, a sentence for each."""
        records = (o.guard.record for o in self.operators.values() if o.guard)
        return list({r.name: r.complaint for r in records if r.complaint}.values())

    def _bound(self, operator: Operator) -> Operator:
        if not operator.reads_tables:
            return operator
        return replace(operator, meaning=partial(operator.meaning, tables=self.tables))

    def operator(self, production: Production) -> Operator:
        """The user's function, else the built-in operator, else what a bare leaf plainly is."""
        name, arity = production.operator.rstrip("_"), len(production.slots)
        place = self.syntax.place(production)
        if name in self.functions:
            try:
                return user_operator(name, self.functions[name], arity)
            except TypeError as error:
                raise InputError(f"{place}: {error}") from None
        built_in = built_in_operators()
        if production.layout == (None,) and production.slots[0] in self.syntax.terminals:
            is_declared = name in built_in and len(built_in[name].takes) == 1
            return built_in[name if is_declared else leaf.__name__]
        if name in built_in:
            if len(built_in[name].takes) != arity:
                wanted = len(built_in[name].takes)
                raise InputError(f"{place}: {name} takes {wanted} argument(s), not {arity}")
            return self._bound(built_in[name])
        spelling = "".join(token or "?" for token in production.layout)
        number = read_number(spelling)
        if number is not None:
            return Operator(name, lambda: number, (), type_of(number))
        if name == LONE_TERMINAL:
            return Operator(name, lambda: spelling, (), Type.TEXT)
        similar = get_close_matches(name, [*self.functions, *built_in], n=1)
        hint = f"did you mean {similar[0]}? Or " if similar else ""
        raise InputError(
            f"{place}: unknown operator {name}; {hint}define it in --operators FILE.py"
        )
