"""A grammar with lookups: it has every program that it had, and one code for them all.

The code depends on the tables' column names alone. So the tables are a part of the class, and a
bound holds as it does for any other grammar.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from synth.language.finite_patterns import finite_matches
from synth.language.grammar import Grammar
from synth.language.program import Node, Production, Program
from synth.language.syntax import Syntax
from synth.language.types import Type
from synth.learning.sketches import TextWriter
from synth.operators.dsl import Dsl
from synth.operators.lookups import BANDS, EQUALITIES, KEYWORDS, Tables
from synth.operators.semantics import Semantics

PREFIX = "looked_up__"
KEY, RELATION, KEY_COLUMN = f"{PREFIX}key", f"{PREFIX}RELATION", f"{PREFIX}TEXT_COLUMN"
FOUND = {Type.TEXT: f"{PREFIX}text", Type.NUMBER: f"{PREFIX}number", Type.INT: f"{PREFIX}int"}
TWIN_WEIGHT = 0.5  # of an alternative that reads a lookup, against the one that reads a column

COLUMN_AS_KEY = Production("leaf", KEY, (None,), (KEY_COLUMN,), 2.0)
FOUND_AS_KEY = Production("leaf", KEY, (None,), (FOUND[Type.TEXT],), 1.0)
_READ_AS = {
    FOUND[kind]: Production(name, FOUND[kind], (None,), (FOUND[Type.TEXT],), 1.0)
    for kind, name in ((Type.NUMBER, "cell_number"), (Type.INT, "cell_integer"))
}


class Lookup(NamedTuple):
    """The parts of a program's node that reads a table."""

    field: str
    table: str
    conditions: tuple[tuple[str, str, Program], ...]  # a column, a relation and a key

    @classmethod
    def of(cls, node: Program) -> "Lookup":
        field, table, *rest = node.children
        return cls(field, table, tuple(zip(rest[::3], rest[1::3], rest[2::3], strict=True)))


def lookups_in(program: Program) -> list[Program]:
    return list(dict.fromkeys(n for n in program.walk() if n.production.rule == FOUND[Type.TEXT]))


def table_columns(programs: Iterable[Program]) -> dict[str, list[str]]:
    """The columns that these programs read, in each table that they read."""
    read: dict[str, list[str]] = {}
    for field, table, conditions in (Lookup.of(n) for p in programs for n in lookups_in(p)):
        names = [*read.get(table, ()), *(column for column, _, _ in conditions), field]
        read[table] = list(dict.fromkeys(names))
    return read


def with_lookups(dsl: Dsl, tables: Tables) -> Dsl:
    semantics = Semantics(Grammar(dsl.syntax), dsl.operators)
    terminals = {RELATION: _listed([*EQUALITIES, *BANDS, *KEYWORDS])}
    terminals[KEY_COLUMN] = r"[^\W\d]\w*|`(?:[^`]|``)*`"
    added = [*_twins(semantics), COLUMN_AS_KEY, FOUND_AS_KEY, *_READ_AS.values()]
    if text := TextWriter(semantics).sort:
        added.append(Production("leaf", KEY, (None,), (text,), 1.0))
    for number, (name, table) in enumerate(tables.items()):
        title, field = f"{PREFIX}TABLE{number}", f"{PREFIX}FIELD{number}"
        terminals[title] = _listed([f'"{name}"'])
        terminals[field] = _listed(f'"{column}"' for column in table.columns)
        layout = ("look_up", "(", None, "in", None, "where", None, None, None)
        slots = (field, title, field, RELATION, KEY)
        both = (*layout, "and", None, None, None, ")"), (*slots, field, RELATION, KEY)
        added.append(Production("look_up", FOUND[Type.TEXT], (*layout, ")"), slots, 3.0))
        added.append(Production("look_up_both", FOUND[Type.TEXT], *both, 1.0))
    syntax = replace(
        dsl.syntax,
        productions=(*dsl.syntax.productions, *added),
        terminals={**dsl.syntax.terminals, **terminals},
    )
    return Dsl(syntax, dsl.functions, tables)


def without_lookups(syntax: Syntax) -> Syntax:
    kept = tuple(p for p in syntax.productions if not any(map(_is_added, (p.rule, *p.slots))))
    terminals = {name: pattern for name, pattern in syntax.terminals.items() if not _is_added(name)}
    return replace(syntax, productions=kept, terminals=terminals)


def headers_of(syntax: Syntax) -> dict[str, list[str]]:
    """The column names of each table that a grammar may read."""

    def names(terminal: str) -> list[str]:
        return [token[1:-1] for token in finite_matches(syntax.terminals[terminal]) or ()]

    plain = (p for p in syntax.productions if _is_added(p.rule) and p.operator == "look_up")
    return {names(p.slots[1])[0]: names(p.slots[0]) for p in plain}


class Writer:
    """Builds the nodes that `with_lookups` adds."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        added = [p for p in grammar.syntax.productions if any(map(_is_added, p.slots))]
        self._lookups = {
            (grammar.shortest(p.slots[1]), len(p.slots) // 3): p
            for p in added
            if p.rule == FOUND[Type.TEXT]
        }
        self._twins = [p for p in added if not _is_added(p.rule)]

    def lookup(self, lookup: Lookup) -> Program:
        conditions = (part for condition in lookup.conditions for part in condition)
        production = self._lookups[lookup.table, len(lookup.conditions)]
        return Program(production, (lookup.field, lookup.table, *conditions))

    def key(self, text: Program) -> Program:
        """A program of the text domain, as a key."""
        choices = (choice.production for choice in self._grammar.sorts[KEY])
        return Program(next(p for p in choices if not _is_added(p.slots[0])), (text,))

    def substituted(self, program: Program, found: Mapping[str, Program]) -> Program:
        """With these lookups for these columns. Raises LookupError if one has no place."""
        production, terminals = program.production, self._grammar.terminals
        children: list[Node] = [
            self.substituted(child, found) if isinstance(child, Program) else child
            for child in program.children
        ]
        for position, (slot, child) in enumerate(zip(production.slots, children, strict=True)):
            if slot in terminals and terminals[slot].is_column and child in found:
                production = self._twin(production, position)
                read = _READ_AS.get(production.slots[position])
                children[position] = Program(read, (found[child],)) if read else found[child]
        return Program(production, tuple(children))

    def _twin(self, production: Production, position: int) -> Production:
        def rest(p: Production) -> tuple[object, ...]:
            return p.rule, p.layout, p.slots[:position], p.slots[position + 1 :]

        alike = [twin for twin in self._twins if rest(twin) == rest(production)]
        return [twin for twin in alike if _is_added(twin.slots[position])][0]  # noqa: RUF015


def _twins(semantics: Semantics) -> Iterator[Production]:
    """For each place that takes a column of text or numbers, the same alternative with a lookup."""
    terminals = semantics.grammar.terminals
    for production, operator in semantics.operators.items():
        for position, slot in enumerate(production.slots):
            if slot in terminals and terminals[slot].is_column:
                found = FOUND.get(semantics.column_type(production, position))
                slots = (*production.slots[:position], found, *production.slots[position + 1 :])
                alias = operator.name if operator.is_identity else production.operator
                weight = TWIN_WEIGHT * production.weight
                if found:
                    yield Production(alias, production.rule, production.layout, slots, weight)


def _listed(tokens: Iterable[str]) -> str:
    return "|".join(map(re.escape, tokens))


def _is_added(name: str) -> bool:
    return name.startswith(PREFIX)
