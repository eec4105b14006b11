"""Reading a second table, which is a sheet of the same name with its header in the first row.

XLOOKUP does it where the keys are plain. Otherwise every row is scored, and the best one is read.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from synth.export.excel.builder import FAILURE, Excel, is_reference
from synth.export.excel.cells import written_places
from synth.export.excel.forms.declaration import form
from synth.export.excel.forms.patterns import replaced
from synth.export.excel.operands import Number, Text
from synth.export.operands import Fixed, MismatchError
from synth.operators.lookups import BANDS, KEYWORDS, folded

NO_MATCH = "-1E+300"  # a score
NO_LIMIT = "-1E+299"  # that of a band with a blank limit
NOT_IN_WORDS = r"[^\p{L}\p{N}]+"
MARKS = "[$€£¥%+]"  # beside a quantity


class Condition(NamedTuple):
    column: str  # as table!column
    relation: str
    key: Text


@form()
def look_up(
    xl: Excel,
    field: Fixed[str],
    table: Fixed[str],
    column: Fixed[str],
    relation: Fixed[str],
    key: Text,
) -> Text:
    condition = Condition(f"{table}!{column}", relation, key)
    keys, values = xl.cells[condition.column], xl.cells[f"{table}!{field}"]
    if xl.specimens and condition.column in xl.specimens.untidy:
        return _best(xl, values, [condition])
    text = xl.let(f"TRIM({key})", "key") if relation == "is like" else key.code
    if relation == "is nearest at or below":
        return xl.text(f'XLOOKUP({_quantity(xl, text)},{keys},{values},NA(),-1)&""', "found")
    if relation not in ("is", "is like", "is the number"):
        return _best(xl, values, [condition])
    found = f"XLOOKUP({text},{keys},{values})"
    if relation == "is the number" or (not is_reference(text) and xl.may_hold("[0-9]")):
        number = _quantity(xl, text) if relation == "is the number" else f"VALUE({text})"
        found = f"IFERROR({found},XLOOKUP({number},{keys},{values}))"  # a number is not its text
    return xl.text(f'{found}&""', "found")


@form()
def look_up_both(
    xl: Excel,
    field: Fixed[str],
    table: Fixed[str],
    column: Fixed[str],
    relation: Fixed[str],
    key: Text,
    second_column: Fixed[str],
    second_relation: Fixed[str],
    second_key: Text,
) -> Text:
    first = Condition(f"{table}!{column}", relation, key)
    second = Condition(f"{table}!{second_column}", second_relation, second_key)
    return _best(xl, xl.cells[f"{table}!{field}"], [first, second])


def _best(xl: Excel, values: str, conditions: Sequence[Condition]) -> Text:
    """A later condition scores only the rows that were best by the one before."""
    height = f"MAX(COUNTA({xl.cells[conditions[0].column]}),COUNTA({values}))"
    rows, scores, best = xl.let(f"SEQUENCE({height}-1)", "rows"), "", ""
    for column, relation, key in conditions:
        scored = _scorer(xl, relation, key)

        def score(row: str) -> str:
            own = scored(xl.let(f'INDEX({xl.cells[column]},{row}+1)&""', "cell"))  # noqa: B023
            own = f"IF(INDEX({scores},{row})={best},{own},{NO_MATCH})" if scores else own  # noqa: B023
            return f"IFERROR({own},{NO_MATCH})"

        scores = xl.let(f"MAP({rows},{xl.function(['line'], score)})", "scores")
        best = xl.let(f"IF(MAX({scores})>{NO_MATCH},MAX({scores}),{FAILURE})", "best")
    return xl.text(f'INDEX({values},MATCH({best},{scores},0)+1)&""', "found")


def _scorer(xl: Excel, relation: str, key: Text) -> Callable[[str], str]:
    """From a cell of the table to its score, or to an error."""
    if relation in BANDS:
        side, is_inclusive = BANDS[relation]
        number, sign = _quantity(xl, key.code), "<>"[side > 0] + "=" * is_inclusive

        def nearness(cell: str) -> str:
            limit = _quantity(xl, cell)
            near = f"IF({limit}{sign}{number},{'-' * (side > 0)}{limit},{NO_MATCH})"
            return f'IF(TRIM({cell})="",{NO_LIMIT}+0*{number},{near})'

        return nearness
    if relation in KEYWORDS:
        return _keyword_scorer(xl, relation, key)
    normals: dict[str, Callable[[str], str]] = {
        "is": str,
        "is like": lambda text: _folded(xl, text),
        "is the number": lambda text: _quantity(xl, text),
        "is loosely": lambda text: replaced(
            xl, replaced(xl, f"LOWER({text})", NOT_IN_WORDS), "^0+"
        ),
    }
    if (normal := normals.get(relation)) is None:
        raise MismatchError(f"the relation {relation!r}")
    wanted = normal(key.code)
    return lambda cell: f'IF(AND(EXACT({normal(cell)},{wanted}),TRIM({wanted})<>""),1,{NO_MATCH})'


def _keyword_scorer(xl: Excel, relation: str, key: Text) -> Callable[[str], str]:
    writing, winner = KEYWORDS[relation]

    def normal(text: str) -> str:
        if writing is folded:
            return _folded(xl, text)
        return xl.let(f'" "&{_folded(xl, replaced(xl, text, NOT_IN_WORDS, " "))}&" "', "words")

    text = normal(key.code)

    def score(cell: str) -> str:
        keyword = normal(cell)
        place, size = f"FIND({keyword},{text})", f"LEN({keyword})"
        scores = {
            "first": f"0*{place}",
            "longest": f"0*{place}+{size}",
            "earliest": f"{size}-100000*{place}",
            "start": f"IF({place}=1,{size},{NO_MATCH})",
        }
        return f'IF(TRIM({keyword})="",{NO_MATCH},{scores[winner]})'

    return score


def _folded(xl: Excel, text: str) -> str:
    return xl.let(f"LOWER(TRIM({text}))", "folded")


def _quantity(xl: Excel, text: str) -> str:
    """VALUE reads an ISO date as well as a number."""
    is_marked = xl.may_hold(MARKS) or (xl.specimens and xl.specimens.untidy)
    bare = replaced(xl, text, MARKS) if is_marked else text
    return xl.let(f"VALUE(TRIM({bare}))", "quantity")


@form()
def cell_number(xl: Excel, cell: Text) -> Number:
    return xl.number(f"VALUE({cell})", "number", written=written_places(xl, cell.code))


@form()
def cell_integer(xl: Excel, cell: Text) -> Number:
    number = cell_number(xl, cell)
    return xl.number(f"IF({number}=INT({number}),{number},{FAILURE})", "whole", places=0)
