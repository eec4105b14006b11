"""Keys that a lookup table lacks, or lists with different values. Their rows are never sure."""

from collections.abc import Iterable, Iterator, Sequence

from synth.language.program import Program
from synth.language.types import Row
from synth.learning.doubt.coverage import OUTPUT
from synth.learning.doubt.evidence import Evidence
from synth.learning.doubt.features import Aspect
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.doubt.verdicts import Disputed, Gap, Status, Unseen, Verdict
from synth.learning.hypothesis import Hypothesis
from synth.learning.lookups.grammar import COLUMN_AS_KEY, Lookup, lookups_in
from synth.operators.lookups import LookupTable, Tables, grouped
from synth.wording import cell_text, counted, name_text

_JOINTS = ("domain", "leaf", "concat", "or_else")
_EXACT = ("is", "is like", "is the number")


class LookupJudge(Judge):
    def __init__(
        self, hypothesis: Hypothesis, evidence: Evidence, table: Iterable[Row], tables: Tables
    ) -> None:
        super().__init__(hypothesis, evidence, table)
        self._tables, self._compile = tables, hypothesis.semantics.compile
        # The innermost first: a key that is itself looked up fails before its own lookup does.
        nodes = reversed(lookups_in(hypothesis.program))
        self._lookups = [(Lookup.of(node), self._compile(node)) for node in nodes]
        rivals = enumerate(rival.hypothesis for rival in evidence.rivals)
        self._other_lookups = [(n, rival) for n, rival in rivals if lookups_in(rival.program)]
        operators = (
            hypothesis.semantics.operators[n.production] for n in hypothesis.program.walk()
        )
        self._may_recover = any(not o.strict or o.lambdas for o in operators)  # from a failure
        self._vouched = _vouched_for(hypothesis)

    def column(self, rows: Sequence[Row]) -> VerdictColumn:
        return VerdictColumn.of(list(map(self._with_keys, rows, super().column(rows))))

    def _with_keys(self, row: Row, verdict: Verdict) -> Verdict:
        for lookup, value in self._lookups if verdict.output is None or self._may_recover else ():
            if value(row) is None:
                reason = self._why_none(lookup, row)
                if verdict.output is None:
                    return verdict._replace(reason=reason)
                return Verdict(verdict.output, Status.UNFAMILIAR, reason)
        if verdict.gaps and all(map(self._is_idle, verdict.gaps)) and self._has_values(row):
            verdict = Verdict(verdict.output, Status.SURE)
        if verdict.status is Status.SURE:
            for number, rival in self._other_lookups:
                if rival.predict(row) is None:
                    reason = "a lookup that fits as well does not find its key"
                    return Verdict(verdict.output, Status.AMBIGUOUS, reason, (Disputed(number),))
        return verdict

    def _is_idle(self, gap: Gap) -> bool:
        """How a key is written tells nothing once it is found, and nor does how its value is."""
        if not isinstance(gap, Unseen) or OUTPUT not in self._vouched:
            return False
        return gap.column in self._vouched or gap.feature.aspect is Aspect.FATE

    def _has_values(self, row: Row) -> bool:
        return all(value(row).strip() for _, value in self._lookups)

    def _why_none(self, lookup: Lookup, row: Row) -> str:
        keys = [(c, r, self._compile(key)(row) or "") for c, r, key in lookup.conditions]
        if self._tables[lookup.table].rows(keys):
            return f"{name_text(lookup.table)} lists its key with different values"
        return f"its key is not in {name_text(lookup.table)}"


def _vouched_for(hypothesis: Hypothesis) -> set[int]:
    """Nothing, unless the output only strings looked-up values and constants together. Then that,
    and the columns which are read only as whole keys."""
    semantics, names = hypothesis.semantics, hypothesis.semantics.grammar.columns.names
    read: dict[bool, set[str]] = {True: set(), False: set()}  # by whether it is as a whole key

    def is_plain(node: Program) -> bool:
        if not lookups_in(node):
            return not any(semantics.grammar.columns_read(node))
        if lookups_in(node)[0] is not node:
            is_joint = semantics.operators[node.production].name in _JOINTS
            return is_joint and all(map(is_plain, node.children))
        for _, relation, key in Lookup.of(node).conditions:
            is_whole = relation in _EXACT and key.production == COLUMN_AS_KEY
            read[is_whole].update(semantics.grammar.columns_read(key))
        return True

    if not (lookups_in(hypothesis.program) and is_plain(hypothesis.program)):
        return set()
    return {OUTPUT, *map(names.index, read[True] - read[False])}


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
