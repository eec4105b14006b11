"""Text back to programs, with a lark parser generated from the grammar's own data."""

import re
from functools import lru_cache
from typing import Any

import lark

from synth.errors import InputError
from synth.language.grammar import Grammar
from synth.language.printer import unspaced_rules
from synth.language.program import Node, Production, Program
from synth.wording import shortened


class Parser:
    """Earley, so that columns of different types need no sigils to tell them apart."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._unspaced = unspaced_rules(grammar)
        self._names: dict[str, str] = {}  # lark's name for each rule
        self._tokens: dict[tuple[str, str], str] = {}  # and for each terminal's prefix and regex
        rules: dict[str, list[str]] = {}
        for index, production in enumerate(grammar.syntax.productions):
            alias = f" -> p{index}" if production.operator else ""
            rules.setdefault(self._name(production.rule), []).append(self._body(production) + alias)
        lines = [f"?{name}: " + "\n  | ".join(bodies) for name, bodies in rules.items()]
        lines += [f"%ignore {self._token('_SKIP', pattern)}" for pattern in grammar.syntax.ignored]
        patterns = tuple((name, pattern) for (_, pattern), name in self._tokens.items())
        self._lark = _compiled("\n".join(lines), self._name(grammar.syntax.start), patterns)

    def parse(self, text: str) -> Program:
        try:
            return self._program(self._lark.parse(text))
        except lark.UnexpectedInput as error:
            place = f"character {error.column}" if error.column > 0 else "its end"
            raise InputError(f"{text!r} is not a program of this grammar: see {place}") from None
        except RecursionError:
            raise InputError(f"{shortened(text)!r} is nested too deeply") from None

    def _program(self, tree: Any) -> Program:
        production = self.grammar.syntax.productions[int(tree.data[1:])]
        terminals = self.grammar.terminals
        children = (
            self._literal(slot, str(child)) if slot in terminals else self._program(child)
            for slot, child in zip(production.slots, tree.children, strict=True)
        )
        return Program(production, tuple(children))

    def _literal(self, slot: str, token: str) -> Node:
        try:
            return self.grammar.terminals[slot].read(token)
        except (KeyError, ValueError):
            raise InputError(f"{shortened(token)} is an unknown column or literal") from None

    def _body(self, production: Production) -> str:
        slots = iter(production.slots)
        is_spaced = bool(self.grammar.syntax.ignored) and production.rule not in self._unspaced
        symbols = []
        for token in production.layout:
            if token is not None:
                whole_word = token.isidentifier() and is_spaced
                symbols.append(self._token("_", re.escape(token) + r"(?!\w)" * whole_word))
            elif (slot := next(slots)) in self.grammar.terminals:
                symbols.append(self._token("", self.grammar.terminals[slot].pattern))
            else:
                symbols.append(self._name(slot))
        return " ".join(symbols)

    def _name(self, rule: str) -> str:
        return self._names.setdefault(rule, f"r{len(self._names)}")

    def _token(self, prefix: str, pattern: str) -> str:
        """Lark leaves terminals with the prefix `_` out of the tree."""
        return self._tokens.setdefault((prefix, pattern), f"{prefix}T{len(self._tokens)}")


@lru_cache(maxsize=32)
def _compiled(rules: str, start: str, patterns: tuple[tuple[str, str], ...]) -> lark.Lark:
    """The regexes are put in afterwards, which spares writing them in lark's own syntax."""
    regexes = dict(patterns)

    def set_pattern(terminal: Any) -> None:
        terminal.pattern = lark.lexer.PatternRE(regexes[terminal.name])

    terminals = "".join(f'\n{name}: "{name}"' for name in regexes)
    return lark.Lark(rules + terminals, start=start, edit_terminals=set_pattern)
