"""From rows to verdicts. What follows from a cell's mask is worked out once."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache, lru_cache, partial
from itertools import compress, count, filterfalse, repeat
from operator import is_, ne, not_
from typing import Any, NamedTuple

from synth.language.columnar import Columnar, column_of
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
from synth.learning.doubt.screening import short_masks, usual_fates
from synth.learning.doubt.support import Weakness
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
_SURE = Verdict(None, Status.SURE)[1:]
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
        outputs = self.hypothesis.predict_all(rows)
        disputes = [rival.hypothesis.predict_all(rows) for rival in self._rivals]
        verdicts = list(map(Verdict._make, zip(outputs, *map(repeat, _SURE), strict=False)))
        for n in self._to_examine(Columnar.of(rows), outputs, disputes):
            verdicts[n] = self._verdict(rows[n], outputs[n], *[others[n] for others in disputes])
        return verdicts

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
        examined = set(compress(count(), map(is_, outputs, repeat(None))))
        for others in disputes:
            differing = compress(count(), map(ne, others, outputs))
            examined.update(n for n in differing if others[n] is not None)
        by_path: dict[Path, list[int]] = {
            (): [*filterfalse(examined.__contains__, range(len(rows)))]
        }
        if self._tracer.has_decisions or "" in outputs:
            places = by_path.pop(())
            for n, row in zip(places, rows.at(places), strict=True):
                by_path.setdefault(self._tracer.path(row, outputs[n]), []).append(n)
        for path, places in by_path.items():
            some = rows if len(places) == len(rows) else rows.at(places)
            for passed in self._screens(path, some, [outputs[n] for n in places]) if places else ():
                examined.update(compress(places, map(not_, passed)))
        return sorted(examined)

    def _screens(self, path: Path, rows: Columnar, outputs: list[str]) -> Iterator[Iterable[bool]]:
        """For each test, which rows of one path plainly pass it."""
        branch = self._branch(path)
        if branch is None or branch.weakness or self._word_readers(path):
            yield repeat(False, len(rows))
            return
        coverage = branch.coverage
        for column in self._read if self._tracer.shape_matters(path) else ():
            cells = rows.columns[column]
            yield self._familiar(path, column, cells)
            if odd := self.evidence.odd_fates:
                yield usual_fates(cells, outputs, odd)
            if (column, Aspect.ORIGIN, "") in coverage.seen:
                shown = partial(coverage.shows, column)
                yield (all(map(shown, found)) for found in map(origins, cells, outputs))
        masks = short_masks(outputs)
        yield map(
            {m: not self._reading(path, OUTPUT, m).gaps for m in set(masks)}.__getitem__, masks
        )
        for column in self._unread(path):
            yield (coverage.shows(column, unread_value(cell)) for cell in rows.columns[column])
        if coverage.ranges:
            yield (not any(self._beyond(path, coverage, row)) for row in rows)

    def _familiar(self, path: Path, column: int, cells: Sequence[str]) -> Iterable[bool]:
        """Whether each cell has only features that were seen, and no spelling that matters."""
        if self._required(path, column):
            return repeat(False, len(cells))
        masks = short_masks(cells)
        return map(
            {m: not any(self._reading(path, column, m)) for m in set(masks)}.__getitem__, masks
        )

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
        unseen += self._beyond(path, branch.coverage, row)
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
            moved = (f for f in origins(cell, output) if not coverage.shows(column, f))
            yield from (Unseen(path, column, origin) for origin in moved)
            if odd := self.evidence.odd_fates:
                yield from (Unseen((), *f) for f in fates(cell, column, output) if f in odd)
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
        for position, ((_, value), ranges) in enumerate(quantities):
            number = value(row)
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


def _rank(gap: Unseen | OutOfRange) -> tuple[bool, bool, float]:
    """The most telling first."""
    if isinstance(gap, OutOfRange):
        return False, False, _RANK[Aspect.PAIR] + 0.5
    return gap.column == OUTPUT, gap.is_absent, _RANK[gap.feature.aspect]
