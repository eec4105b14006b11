"""What a person expects without giving an example: that stray spaces and capitals do not matter,
and that like pieces get like treatment. Here are their ranking features, and a program's
variants that meet them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from synth.language.grammar import Choice
from synth.language.program import Program
from synth.language.types import Row
from synth.learning.doubt.blemishes import tidied
from synth.learning.hypothesis import Hypothesis
from synth.operators.semantics import Semantics, attempt
from synth.search.ranking_features import Charges, RankingFeature

TREATMENTS = ("upper", "lower", "title", "name_case", "fold", "fold_german", "unaccent", "trim")
KIN = {  # operators that agree on most examples, so that only a rival shows where they do not
    "title": ("name_case",),
    "unaccent": ("fold",),
    "fold": ("fold_german",),
    "word_pattern": ("compound_pattern",),
}
MOST_UNTIDY = 12  # rows


def _minds(
    hypothesis: Hypothesis,
    tidy: Callable[[Row], Row],
    examples: Sequence[Row],
    blank: Sequence[Row],
) -> bool:
    """Whether tidying changes a blank row's output, where it changes no example's."""

    def changes(rows: Sequence[Row]) -> bool:
        return any(hypothesis.predict(row) != hypothesis.predict(tidy(row)) for row in rows)

    return bool(blank) and not changes(examples[:MOST_UNTIDY]) and changes(blank)


class Habits:
    def __init__(self, examples: Sequence[Row], blank: Sequence[Row]) -> None:
        self.examples, self.blank = examples, blank
        self._untidy_examples = [row for row in examples if row != tidied(row)][:MOST_UNTIDY]
        self._untidy = [row for row in blank if row != tidied(row)][:MOST_UNTIDY]

    def charges(self, hypothesis: Hypothesis) -> Charges:
        yield RankingFeature.STRAY_SPACES, self._minds_spaces(hypothesis)
        yield RankingFeature.STRAY_CASE, self._minds_case(hypothesis)
        semantics = hypothesis.semantics
        pieces = pieces_of(semantics, hypothesis.program)
        yield RankingFeature.UNEVEN, len(list(self._untreated(semantics, pieces)))

    def variants(self, hypothesis: Hypothesis, body: Program, sort: str) -> Iterator[Program]:
        """Of the hypothesis's body, which has this sort. They need not fit."""
        semantics = hypothesis.semantics
        if not (self.blank and "concat" in semantics.offered(sort)):
            return
        columns = zip(semantics.grammar.columns.names, *self._untidy, strict=True)
        names = {name for name, *cells in columns if tuple(cells) != tidied(tuple(cells))}
        for name in ("trim", "squeeze") if self._minds_spaces(hypothesis) else ():
            for choice in semantics.choices(sort, name):
                yield choice(body)
                yield _with_columns_in(semantics, body, choice, names)
        if self._minds_case(hypothesis):  # change the case first
            every, case = set(hypothesis.columns), semantics.grammar.choice(sort, body.production)
            yield _with_columns_in(semantics, body.children[0], case, every)
        pieces = pieces_of(semantics, body)
        for piece, treatment in self._untreated(semantics, pieces):
            yield _replaced(body, piece, treatment.with_child(0, piece))
        calls = [call for piece in pieces for call in _treatments(semantics, piece)]
        for production in dict.fromkeys(call.production for call in calls if pieces[1:]):
            alike = (call for call in calls if call.production == production)
            bare = reduce(lambda whole, call: _replaced(whole, call, call.children[0]), alike, body)
            yield Program(production, (bare,))  # once, for all the pieces
        yield from _with_kin(semantics, body)

    def _minds_spaces(self, hypothesis: Hypothesis) -> bool:
        return _minds(hypothesis, tidied, self._untidy_examples, self._untidy)

    def _minds_case(self, hypothesis: Hypothesis) -> bool:
        """Of a program that ends by putting everything in one case."""
        semantics = hypothesis.semantics
        last, *others = pieces_of(semantics, hypothesis.program)
        if others or semantics.operators[last.production].name not in ("upper", "lower"):
            return False
        change = semantics.meaning(last.production)
        return _minds(hypothesis, lambda row: tuple(map(change, row)), self.examples, self.blank)

    def _untreated(
        self, semantics: Semantics, pieces: Sequence[Program]
    ) -> Iterator[tuple[Program, Program]]:
        """Each piece that lacks another's treatment, which would change it only on blank rows."""
        treatments = {t.production: t for piece in pieces for t in _treatments(semantics, piece)}
        for production, treatment in treatments.items() if pieces[1:] else ():
            meaning = semantics.meaning(production)
            for piece in pieces:
                own = [t.production for t in _treatments(semantics, piece)]
                if production not in own and any(semantics.grammar.columns_read(piece)):
                    evaluate = semantics.compile(piece)
                    shown, others = (map(evaluate, rows) for rows in (self.examples, self.blank))
                    if all(attempt(meaning, value) == value for value in shown) and any(
                        attempt(meaning, value) != value for value in others
                    ):
                        yield piece, treatment


def pieces_of(semantics: Semantics, program: Program) -> list[Program]:
    """What it concatenates."""
    is_joint = semantics.operators[program.production].name in ("domain", "concat")
    if is_joint and all(isinstance(child, Program) for child in program.children):
        return [piece for child in program.children for piece in pieces_of(semantics, child)]
    return [program]


def _treatments(semantics: Semantics, piece: Program) -> Iterator[Program]:
    """The calls of them with which the piece ends."""
    while semantics.operators[piece.production].name in TREATMENTS and isinstance(
        piece.children[0], Program
    ):
        yield piece
        piece = piece.children[0]


def _replaced(program: Program, old: Program, new: Program) -> Program:
    if program == old:
        return new
    children = (_replaced(c, old, new) if isinstance(c, Program) else c for c in program.children)
    return Program(program.production, tuple(children))


def _with_columns_in(
    semantics: Semantics, program: Program, call: Choice, names: set[str]
) -> Program:
    """With each of these columns inside a call, where it is read as a text."""
    grammar = semantics.grammar
    columns = {
        node: None
        for node in program.walk()
        if semantics.operators[node.production].is_identity
        and grammar.offers(call.slots[0], node.production)
        and names.intersection(grammar.columns_read(node))
    }
    return reduce(lambda whole, column: _replaced(whole, column, call(column)), columns, program)


def _with_kin(semantics: Semantics, program: Program) -> Iterator[Program]:
    """One variant for each operator, with its kin wherever it stands."""
    for production in dict.fromkeys(node.production for node in program.walk()):
        for name in KIN.get(semantics.operators[production].name, ()):
            for kin in semantics.choices(semantics.grammar.sort_of(production.rule), name):
                nodes = [node for node in program.walk() if node.production == production]
                if kin.production.slots == production.slots:
                    yield reduce(lambda p, n: _replaced(p, n, kin(*n.children)), nodes, program)
