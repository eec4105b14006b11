"""Keys that a lookup table lacks, or lists with different values. Their rows are never sure."""

from collections.abc import Iterable, Iterator, Sequence

from synth.language.types import Row
from synth.learning.doubt.evidence import Evidence
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.verdicts import Disputed, Status, Verdict
from synth.learning.hypothesis import Hypothesis
from synth.learning.lookups.grammar import Lookup, lookups_in
from synth.operators.lookups import LookupTable, Tables, grouped
from synth.wording import cell_text, counted, name_text


class LookupJudge(Judge):
    def __init__(
        self, hypothesis: Hypothesis, evidence: Evidence, table: Iterable[Row], tables: Tables
    ) -> None:
        super().__init__(hypothesis, evidence, table)
        self._tables, self._compile = tables, hypothesis.semantics.compile
        # The innermost first: a key that is itself looked up fails before its own lookup does.
        nodes = reversed(lookups_in(hypothesis.program))
        self._lookups = [(Lookup.of(node), self._compile(node)) for node in nodes]

    def verdicts(self, rows: Sequence[Row]) -> list[Verdict]:
        return list(map(self._with_keys, rows, super().verdicts(rows)))

    def _with_keys(self, row: Row, verdict: Verdict) -> Verdict:
        for lookup, value in self._lookups:
            if value(row) is None:
                reason = self._why_none(lookup, row)
                if verdict.output is None:
                    return verdict._replace(reason=reason)
                return Verdict(verdict.output, Status.UNFAMILIAR, reason)
        if verdict.status is Status.SURE:
            for number, rival in enumerate(self.evidence.rivals):
                if lookups_in(rival.hypothesis.program) and rival.hypothesis.predict(row) is None:
                    reason = "a lookup that fits as well does not find its key"
                    return Verdict(verdict.output, Status.AMBIGUOUS, reason, (Disputed(number),))
        return verdict

    def _why_none(self, lookup: Lookup, row: Row) -> str:
        keys = [(c, r, self._compile(key)(row) or "") for c, r, key in lookup.conditions]
        if self._tables[lookup.table].rows(keys):
            return f"{name_text(lookup.table)} lists its key with different values"
        return f"its key is not in {name_text(lookup.table)}"


def duplicate_keys(hypothesis: Hypothesis, tables: Tables) -> Iterator[str]:
    """A warning for each of a program's lookups whose table is of two minds."""
    for lookup in map(Lookup.of, lookups_in(hypothesis.program)):
        table = tables[lookup.table]
        groups: list[Sequence[int]] = [range(len(table.lines))]
        for column, relation, _ in lookup.conditions:
            split = (grouped(table.columns[column], rows, relation).values() for rows in groups)
            groups = [rows for parts in split for rows in parts if len(rows) > 1]
        cells = table.columns[lookup.field]
        if clashing := [rows for rows in groups if len({cells[row] for row in rows}) > 1]:
            others = f", and so are {counted(len(clashing) - 1, 'more key')}" * (len(clashing) > 1)
            yield f"{duplicate_text(table, lookup, clashing[0])}{others}; such rows get no value"


def duplicate_text(table: LookupTable, lookup: Lookup, rows: Sequence[int]) -> str:
    cells = table.columns[lookup.field]
    pair = rows[0], next(row for row in rows if cells[row] != cells[rows[0]])
    key = ", ".join(cell_text(table.columns[column][rows[0]]) for column, _, _ in lookup.conditions)
    values = " and ".join(f"{cell_text(cells[row])} on line {table.lines[row]}" for row in pair)
    return (
        f"in lookup table {name_text(lookup.table)}, the key {key} is a duplicate: its "
        f"{name_text(lookup.field)} is {values}"
    )
