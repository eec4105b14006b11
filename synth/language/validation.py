"""Checks that a syntax is a class of programs with one text each."""

from collections.abc import Iterator
from itertools import islice

from synth.errors import InputError
from synth.language.grammar import NEVER, Choice, Grammar
from synth.language.printer import Printer
from synth.language.program import Node, Program
from synth.language.syntax import Syntax, short_name
from synth.language.terminals import Columns

SAMPLE_LITERALS = 3
MOST_SAMPLES = 50_000  # the pairs of operators grow with the square of the grammar


def validate(syntax: Syntax) -> None:
    """Raise InputError, naming the rule, if one has no finite program or is seen to be ambiguous.

    Ambiguity is undecidable. This prints every operator under every other and looks for two
    programs with one text, which finds missing precedence levels and dangling clauses.
    """
    try:
        grammar = Grammar(syntax, Columns(("x",)))
    except InputError as error:
        raise InputError(f"{syntax.name}: {error}") from None
    for sort in reversed(grammar.sorts):
        if grammar.least_bits(sort) == NEVER:
            raise InputError(
                f"{syntax.name}, rule {short_name(sort)}: no finite program; "
                "it needs an alternative that ends the recursion"
            )
    printer = Printer(grammar)
    each = MOST_SAMPLES // sum(map(len, grammar.sorts.values()))
    for sort, choices in reversed(grammar.sorts.items()):
        programs: dict[str, Program] = {}
        for program in (sample for c in choices for sample in islice(_samples(grammar, c), each)):
            text = printer.text(program, sort)
            if (other := programs.setdefault(text, program)) != program:
                raise InputError(
                    f"{syntax.place(program.production)}: ambiguous, as `{text}` is both "
                    f"{_outline(other)} and {_outline(program)}; add precedence levels or brackets"
                )


def _samples(grammar: Grammar, choice: Choice) -> Iterator[Program]:
    """The choice with its shortest filling, and with each slot varied in turn."""
    plain = choice(*map(grammar.shortest, choice.slots))
    yield plain
    for position, slot in enumerate(choice.slots):
        yield from (plain.with_child(position, child) for child in _fillings(grammar, slot))


def _fillings(grammar: Grammar, slot: str) -> Iterator[Node]:
    if slot in grammar.terminals:
        code, least = grammar.terminals[slot].code, grammar.least_bits(slot)
        literals = (value for bits in range(least, least + 12) for value in code.values(bits))
        yield from islice(literals, SAMPLE_LITERALS)
        return
    for choice in grammar.sorts[slot]:
        if all(child in grammar.terminals for child in choice.slots):
            yield from _samples(grammar, choice)
        else:
            yield choice(*map(grammar.shortest, choice.slots))


def _outline(node: Node) -> str:
    if not isinstance(node, Program):
        return str(node)
    children = ", ".join(map(_outline, node.children))
    return node.production.operator + (f"({children})" if children else "")
