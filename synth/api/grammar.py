"""A grammar as users see it: a class of programs to list, count and parse."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from synth.errors import InputError
from synth.language import grammar as language
from synth.language import program as trees
from synth.language.counting import PATIENT, class_size
from synth.language.grammar import DEFAULT_MAX_BITS, NEVER
from synth.language.library import load_syntax
from synth.language.printer import Printer
from synth.language.terminals import Columns
from synth.language.types import TYPE_NAMES
from synth.learning.settings import checked_limits
from synth.operators.dsl import Dsl
from synth.operators.user import Functions, read_functions
from synth.search.enumerator import Enumerator

ColumnTypes = Mapping[str, str | type] | Sequence[str] | None
Operators = Functions | str | os.PathLike[str] | None


@dataclass(frozen=True)
class Program:
    """One program of a grammar: its text, and its code word of `bits` 0s and 1s."""

    text: str
    bits: int
    code: str
    size: int

    def __str__(self) -> str:
        return self.text


class Grammar:
    """A DSL. Make one with `Grammar.load`.

    `columns` are the inputs that programs may read: names, or a dict from name to type (text,
    int, number, bool, hex or list).
    """

    def __init__(self, dsl: Dsl) -> None:
        self._dsl = dsl

    @classmethod
    def load(
        cls, source: str | os.PathLike[str] = "auto", operators: Operators = None
    ) -> "Grammar":
        """A built-in grammar by name, or a .lark file. `operators` is a dict or a .py file."""
        return cls(Dsl(load_syntax(source), functions_of(operators)))

    @property
    def name(self) -> str:
        return self._dsl.syntax.name

    def __repr__(self) -> str:
        return f"Grammar.load({self.name!r})"

    def programs(
        self,
        max_size: int | None = None,
        max_bits: int = DEFAULT_MAX_BITS,
        *,
        columns: ColumnTypes = None,
    ) -> Iterator[Program]:
        """Every program within the limits, once, lazily, in order of description length."""
        limits = checked_limits(max_size, max_bits)
        printer = Printer(bound_grammar(self._dsl, columns))
        return (_described(printer, tree) for tree in Enumerator(printer.grammar, limits))

    def count(
        self,
        max_size: int | None = None,
        max_bits: int = DEFAULT_MAX_BITS,
        *,
        columns: ColumnTypes = None,
    ) -> int:
        """|H|, exactly. Raises InputError where counting would take more than a few seconds."""
        limits = checked_limits(max_size, max_bits)
        size = class_size(bound_grammar(self._dsl, columns), limits, PATIENT)
        if not size.exact:
            raise InputError(f"too many programs to count: at most 2^{max_bits}; lower max_bits")
        return size.programs

    def parse(self, text: str, *, columns: ColumnTypes = None) -> Program:
        from synth.language.parser import Parser

        grammar = bound_grammar(self._dsl, columns)
        return _described(Printer(grammar), Parser(grammar).parse(text))

    def decode(self, code: str, *, columns: ColumnTypes = None) -> Program:
        """The program whose code word this is."""
        grammar = bound_grammar(self._dsl, columns)
        try:
            return _described(Printer(grammar), grammar.decode(code))
        except ValueError as error:
            raise InputError(f"{code!r}: {error}") from None


def dsl_of(grammar: Grammar | str | os.PathLike[str], operators: Operators) -> Dsl:
    loaded = grammar if isinstance(grammar, Grammar) else Grammar.load(grammar)
    return Dsl(loaded._dsl.syntax, {**loaded._dsl.functions, **functions_of(operators)})


def functions_of(operators: Operators) -> Functions:
    if operators is None or isinstance(operators, Mapping):
        return operators or {}
    return read_functions(Path(operators))


def bound_grammar(dsl: Dsl, columns: ColumnTypes) -> language.Grammar:
    columns = [columns] if isinstance(columns, str) else columns
    given = columns if isinstance(columns, Mapping) else dict.fromkeys(columns or (), "any")
    named = {name: getattr(kind, "__name__", str(kind)) for name, kind in given.items()}
    for name, kind in named.items():
        if kind.lower() not in TYPE_NAMES:
            known = "text, int, number, bool, hex or list"
            raise InputError(f"column {name!r} has the unknown type {kind!r}; use {known}")
    types = {name: TYPE_NAMES[kind.lower()] for name, kind in named.items()}
    grammar = language.Grammar(dsl.syntax, Columns(tuple(types), types))
    if grammar.least_bits(grammar.start) == NEVER:
        raise InputError(
            f"every program of {dsl.syntax.name} reads a column of a type not given: "
            'name the columns, as in --columns x:int,name:text or columns={"x": "int"}'
        )
    return grammar


def _described(printer: Printer, tree: trees.Program) -> Program:
    code = printer.grammar.encode(tree)
    return Program(printer.text(tree), len(code), code, tree.size)
