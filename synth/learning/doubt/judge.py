"""From rows to verdicts. What follows from a cell's mask is worked out once."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from synth.language.columnar import Columnar, column_of
from synth.language.packed import all_filled, cells_at, differing
from synth.language.types import Row
from synth.learning.doubt import reasons
from synth.learning.doubt.blemishes import is_harmless
from synth.learning.doubt.coverage import OUTPUT, Coverage
from synth.learning.doubt.date_orders import order_rivals
from synth.learning.doubt.evidence import Branch, Evidence, read_columns, unread_value
from synth.learning.doubt.fates import fates
from synth.learning.doubt.features import Aspect, Feature, Token, layout, mask, origins, spelling
from synth.learning.doubt.listed_words import unseen_words, word_readers
from synth.learning.doubt.paths import Path, Tracer
from synth.learning.doubt.screening import outside, places_where, stand_ins, with_odd_fates
from synth.learning.doubt.support import Weakness
from synth.learning.doubt.verdict_columns import VerdictColumn
from synth.learning.doubt.verdicts import (
    Disputed,
    Gap,
    OutOfRange,
    Status,
    Unanswered,
    Unseen,
    Unsupported,
    Verdict,
)
from synth.learning.hypothesis import Hypothesis
from synth.search.shapes import row_shape
from synth.wording import cell_text, name_text

REMEMBERED_MASKS = 1 << 14
ODD_RIVAL_BITS = 1  # a rival whose output is unlike the labels casts doubt only if this close
_RANK = {aspect: rank for rank, aspect in enumerate(Aspect)}


class _Reading(NamedTuple):
    """What a cell's mask shows on one path, and what is left to look at in the cell itself."""

    gaps: tuple[Unseen, ...]
    spelled: tuple[Token, ...]


class Judge:
    def __init__(self, hypothesis: Hypothesis, evidence: Evidence, table: Iterable[Row]) -> None:
        """`table` has the rows that stand together, of which some are to be judged."""
        self.hypothesis, self.evidence = hypothesis, evidence
        self._tracer, self._read = Tracer(hypothesis), read_columns(hypothesis)
        self._rivals = [*order_rivals(self._tracer, table), *evidence.rivals]
        self._names = hypothesis.semantics.grammar.columns.names
        self._reading = lru_cache(REMEMBERED_MASKS)(self._read_mask)
        self._word_readers = cache(partial(word_readers, self._tracer))
        self._unread = cache(self._unread_columns)
        self._required = cache(self._required_words)

    def verdicts(self, rows: Sequence[Row]) -> list[Verdict]:
        return list(self.column(rows))

    def column(self, rows: Sequence[Row]) -> VerdictColumn:
        cells = Columnar.of(rows, len(self._names))
        outputs = self.hypothesis.predict_column(cells)
        disputes = [rival.hypothesis.predict_column(cells) for rival in self._rivals]
        places = self._to_examine(cells, outputs, disputes)
        answers = (cells_at(column, places) for column in (outputs, *disputes))
        verdicts = zip(places, map(self._verdict, cells.at(places), *answers), strict=True)
        return VerdictColumn(outputs, {n: v for n, v in verdicts if v.status is not Status.SURE})

    def outputs(self, row: Row) -> tuple[str, ...]:
        """The program's, unless it fails, and then any others that its rivals give."""
        programs = self.hypothesis, *(rival.hypothesis for rival in self._rivals)
        return tuple(dict.fromkeys(y for p in programs if (y := p.predict(row)) is not None))

    def cells_read(self, row: Row) -> Row:
        return tuple([row[column] for column in self._read])

    def columns_read(self, rows: Sequence[Row]) -> Columnar:
        return Columnar([column_of(rows, column) for column in self._read], len(rows))

    def _to_examine(
        self, rows: Columnar, outputs: Sequence[Any], disputes: Sequence[Sequence[str | None]]
    ) -> list[int]:
        """The rows that are not plainly sure. Whatever `_verdict` tests must be tested here too."""
        is_full = all_filled(outputs)
        examined = set() if is_full else {n for n, output in enumerate(outputs) if output is None}
        by_path: dict[Path, Sequence[int]] = {(): range(len(rows))}
        if self._tracer.has_decisions or not is_full:
            by_path = self._by_path(rows, outputs)
        for path, places in by_path.items() if rows else ():
            is_all = len(places) == len(rows)
            some = (rows, outputs) if is_all else (rows.at(places), cells_at(outputs, places))
            for suspects in self._screens(path, *some):
                examined.update(map(places.__getitem__, suspects))
        for others in disputes:
            examined.update(n for n in differing(others, outputs) if others[n] is not None)
        return sorted(examined)

    def _by_path(self, rows: Columnar, outputs: Sequence[str | None]) -> dict[Path, Sequence[int]]:
        """The places of the rows that have an output."""
        by_path: dict[Path, list[int]] = {}
        for n, (row, output) in enumerate(zip(rows, outputs, strict=True)):
            if output is not None:
                by_path.setdefault(self._tracer.path(row, output), []).append(n)
        return dict(by_path)

    def _screens(
        self, path: Path, rows: Columnar, outputs: Sequence[str]
    ) -> Iterator[Iterable[int]]:
        """For each test, the places of the rows of one path that do not plainly pass it."""
        branch = self._branch(path)
        if branch is None or branch.weakness or self._word_readers(path):
            yield range(len(rows))
            return
        coverage = branch.coverage
        for column in self._read if self._tracer.shape_matters(path) else ():
            cells = rows.columns[column]
            yield self._unfamiliar(path, column, cells)
            yield with_odd_fates(cells, column, outputs, self.evidence.odd_fates)
            if (column, Aspect.ORIGIN, "") in coverage.seen:
                shown = partial(coverage.shows, column)
                found = enumerate(map(origins, cells, outputs))
                yield (n for n, features in found if not all(map(shown, features)))
        yield places_where(lambda y: self._reading(path, OUTPUT, mask(y)).gaps, stand_ins(outputs))
        for column in self._unread(path):
            yield places_where(partial(_is_new_value, coverage, column), rows.columns[column])
        for quantity, ranges in zip(self._tracer.quantities(path), coverage.ranges, strict=False):
            yield outside(quantity.values(rows), ranges) if ranges else ()

    def _unfamiliar(self, path: Path, column: int, cells: Sequence[str]) -> Iterable[int]:
        """The cells that have a feature that was not seen, or a spelling that matters."""
        if self._required(path, column):
            return range(len(cells))
        return places_where(lambda c: any(self._reading(path, column, mask(c))), stand_ins(cells))

    def _verdict(self, row: Row, output: str | None, *others: str | None) -> Verdict:
        if output is None:
            gap = Unanswered(row_shape(self.cells_read(row)))
            return Verdict(None, Status.FAILED, "the rule gives nothing", (gap,))
        path = self._tracer.path(row, output)
        branch = self._branch(path)
        if branch is None:
            return Verdict(output, Status.UNFAMILIAR, Weakness.UNTRIED, (Unsupported(path, 0),))
        unseen: list[Unseen | OutOfRange] = [
            gap
            for gap in self._unseen(path, row, output)
            if not is_harmless(gap, self.hypothesis, row, output)
        ]
        unseen += self._beyond(path, branch.coverage, row) if branch.coverage.ranges else ()
        disputed = [
            Disputed(n) for n, other in enumerate(others) if self._disputes(n, path, output, other)
        ]
        weakness = branch.weakness
        if not (unseen or disputed or weakness):
            return Verdict(output, Status.SURE)
        if weakness in (Weakness.NOISY, Weakness.UNEXPLAINED):  # no answer would settle it
            return Verdict(output, Status.AMBIGUOUS, weakness)
        unseen.sort(key=_rank)
        unsupported = [Unsupported(path, branch.examples)] if weakness else []
        gaps: tuple[Gap, ...] = (*unseen, *unsupported, *disputed)
        if unseen:
            return Verdict(output, Status.UNFAMILIAR, self._reason(unseen[0], row, output), gaps)
        if weakness:
            return Verdict(output, Status.AMBIGUOUS, weakness, gaps)
        subject, other = self._rivals[disputed[0].rival].subject, others[disputed[0].rival]
        return Verdict(output, Status.AMBIGUOUS, f"{subject} gives {cell_text(other or '')}", gaps)

    def _branch(self, path: Path) -> Branch | None:
        return self.evidence.branches.get(path) or self.evidence.branches.get(None)

    def _coverage(self, path: Path) -> Coverage:
        branch = self._branch(path)
        assert branch
        return branch.coverage

    def _unseen(self, path: Path, row: Row, output: str) -> Iterator[Unseen]:
        coverage = self._coverage(path)
        for reader in self._word_readers(path):
            yield from unseen_words(reader, coverage, path, row)
        for column in self._read if self._tracer.shape_matters(path) else ():
            cell = row[column]
            gaps, spelled = self._reading(path, column, mask(cell))
            yield from gaps
            for origin in origins(cell, output):
                if not coverage.shows(column, origin):
                    yield Unseen(path, column, origin)
            if odd := self.evidence.odd_fates:
                for fate in filter(odd.__contains__, fates(cell, column, output)):
                    yield Unseen((), *fate)
            if spelled or self._required(path, column):
                words = [spelling(cell, token) for token in spelled]
                yield from (Unseen(path, column, w) for w in words if not coverage.shows(column, w))
                absent = (word for word in self._required(path, column) if word not in words)
                yield from (Unseen(path, column, word, is_absent=True) for word in absent)
        yield from self._reading(path, OUTPUT, mask(output)).gaps
        for column in self._unread(path):
            if not coverage.shows(column, value := unread_value(row[column])):
                yield Unseen(path, column, value)

    def _read_mask(self, path: Path, column: int, masked: str) -> _Reading:
        coverage, (features, spelled) = self._coverage(path), layout(masked)
        gaps = [Unseen(path, column, f) for f in features if not coverage.shows(column, f)]
        gaps += [
            Unseen(path, column, feature, is_absent=True)
            for shared_column, feature in sorted(coverage.shared)
            if shared_column == column
            and feature.aspect is not Aspect.SPELLING
            and feature not in features
        ]
        slots = {word.slot for word in self._required(path, column)}
        watched = (
            token
            for token in spelled
            if token.slot in slots or (column, Aspect.SPELLING, token.slot) in coverage.seen
        )
        return _Reading(tuple(gaps), tuple(watched))

    def _required_words(self, path: Path, column: int) -> list[Feature]:
        shared = sorted(self._coverage(path).shared)
        return [f for c, f in shared if c == column and f.aspect is Aspect.SPELLING]

    def _unread_columns(self, path: Path) -> list[int]:
        return sorted(c for c, aspect, _ in self._coverage(path).seen if aspect is Aspect.VALUE)

    def _beyond(self, path: Path, coverage: Coverage, row: Row) -> Iterator[OutOfRange]:
        quantities = zip(self._tracer.quantities(path), coverage.ranges, strict=False)
        for position, (quantity, ranges) in enumerate(quantities):
            number = quantity.value(row)
            if ranges and number is not None and not any(a <= number <= b for a, b in ranges):
                ends = (end for span in ranges for end in span)
                distance, edge = min((abs(float(Decimal(number - end))), end) for end in ends)
                yield OutOfRange(path, position, edge, distance, number > edge)

    def _disputes(self, rival: int, path: Path, output: str, other: str | None) -> bool:
        if other is None or other == output:
            return False
        own, its = (set(self._reading(path, OUTPUT, mask(text)).gaps) for text in (output, other))
        return its <= own or self._rivals[rival].bits_behind <= ODD_RIVAL_BITS

    def _reason(self, gap: Unseen | OutOfRange, row: Row, output: str) -> str:
        if isinstance(gap, OutOfRange):
            return reasons.range_reason(gap, self._tracer.quantities(gap.path)[gap.quantity].name)
        if gap.column == OUTPUT:
            return reasons.unseen_reason(gap, output, " in its output")
        where = f" in {name_text(self._names[gap.column])}" * (len(self._names) > 1)
        return reasons.unseen_reason(gap, row[gap.column], where)


def _is_new_value(coverage: Coverage, column: int, cell: str) -> bool:
    return not coverage.shows(column, unread_value(cell))


def _rank(gap: Unseen | OutOfRange) -> tuple[bool, bool, float]:
    """The most telling first."""
    if isinstance(gap, OutOfRange):
        return False, False, _RANK[Aspect.PAIR] + 0.5
    return gap.column == OUTPUT, gap.is_absent, _RANK[gap.feature.aspect]
