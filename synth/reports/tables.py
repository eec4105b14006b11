"""The tables and lists of words in a program, laid out a row for each entry."""

from collections.abc import Iterator

from synth.language.program import Program
from synth.language.types import Value
from synth.learning.hypothesis import Hypothesis
from synth.wording import cell_text

Rows = list[tuple[str, str]]
MOST_ROWS, FIRST_ROWS = 40, 10
ARROW = " → "
LIST_VERBS = {
    "remove_words": "removed",
    "drop_leading": "dropped from the start",
    "drop_trailing": "dropped from the end",
    "respell": "written so",
}


def table_texts(hypothesis: Hypothesis) -> Iterator[str]:
    semantics = hypothesis.semantics
    for node in hypothesis.program.walk():
        operator = semantics.operators[node.production]
        if not operator.guard and node.children[1:] and isinstance(node.children[1], Program):
            if any(semantics.grammar.columns_read(node.children[1])):
                continue
            table = semantics.compile(node.children[1])(())
            if rows := _rows(operator.name, table, node.children[-1]):
                shown = rows if len(rows) <= MOST_ROWS else rows[:FIRST_ROWS]
                width = max(len(left) for left, _ in shown)
                more = [f"and {len(rows) - len(shown):,} more"] * (len(rows) > MOST_ROWS)
                yield "\n".join([left.ljust(width) + ARROW + right for left, right in shown] + more)


def _rows(name: str, table: Value, last: Value) -> Rows:
    if name in ("band_below", "band_up_to"):
        within, beyond = ("below", "from") if name == "band_below" else ("up to", "above")
        rows = [(f"{within} {cut:,}", cell_text(band)) for cut, band in table]
        return [*rows, (f"{beyond} {table[-1][0]:,}", cell_text(last))]
    if name in ("by_keyword", "recode"):
        return [(", ".join(map(cell_text, keys)), cell_text(group)) for group, keys in table]
    if name in ("replace_words", "translate", "lookup"):
        return [(cell_text(old), cell_text(new)) for old, new in table]
    return [(", ".join(map(cell_text, table)), LIST_VERBS[name])] if name in LIST_VERBS else []
