"""One round of teaching: learn from a lesson, then judge every row. The page watches as it goes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from threading import Event
from typing import Any, NamedTuple

from synth.api import Audit, Model, Session
from synth.api.auditing import DrawnRow
from synth.api.results import Cell, Review
from synth.errors import SynthError
from synth.page.lesson import Labels, Lesson
from synth.page.sheet import Sheet

ROWS_BETWEEN_NEWS = 20_000
MOST_RIVALS = 3

Outputs = dict[str, list[str | None]]  # by target, and then by row


class Phase(StrEnum):
    LEARNING = "learning"
    JUDGING = "judging"
    DONE = "done"


class AuditProgress(NamedTuple):
    """As this round left it: the next round goes on with the same audit."""

    question: DrawnRow | None
    to_go: int
    certified: bool


@dataclass
class Column:
    """An output, as far down as it has been judged."""

    cells: list[Cell] = field(default_factory=list)
    predicted: dict[int, str | None] = field(default_factory=dict)  # on the examples' rows
    missed: set[int] = field(default_factory=set)


class Round:
    def __init__(
        self, sheet: Sheet, lesson: Lesson, options: dict[str, Any], before: Outputs
    ) -> None:
        """`options` are the session's. `before` has what the rows showed until now."""
        self.sheet, self.lesson, self.options, self.before = sheet, lesson, options, before
        self.labels: Labels = lesson.examples | lesson.answers
        self.phase, self.started = Phase.LEARNING, time.monotonic()
        self.stop = Event()  # ends the search, which then gives the best so far
        self.is_dropped = False
        self.session: Session | None = None
        self.learned: Model | None = None  # from the examples alone
        self.model: Model | None = None  # as the audit has it
        self.audit: Audit | None = None
        self.progress: AuditProgress | None = None
        self.review: Review | None = None
        self.rivals: dict[str, Sequence[Any]] = {}
        self.trades: dict[str, Sequence[Any]] = {}
        self.columns: dict[str, Column] = {}
        self.warnings: list[str] = []
        self.error = ""

    def drop(self) -> None:
        self.is_dropped = True
        self.stop.set()

    def outputs(self) -> Outputs:
        """What each row shows: this round's output, or the last one where it has none yet."""
        shown = dict(self.before)
        for target, column in self.columns.items():
            known = [cell.output for cell in column.cells]
            shown[target] = known + self.before.get(target, [])[len(known) :]
        return shown

    def run(self, last: "Round | None", tell: Callable[[], None]) -> None:
        """`tell` is called whenever there is more to show."""
        try:
            if session := self._learn(last):
                self.model = self._audited(session, last)
                self.phase = Phase.JUDGING
                tell()
                self._judge(session, self.model, tell)
        except SynthError as error:
            self.error = str(error)

    def _learn(self, last: "Round | None") -> Session | None:
        lesson = self.lesson
        if last and last.learned and last.sheet is self.sheet and last.only_lacks_answers(lesson):
            self.session, self.learned, self.warnings = last.session, last.learned, last.warnings
            return self.session
        taught = [target for target in lesson.targets if self._has_examples(target)]
        if not taught:
            return None
        session = Session(
            self.sheet.table,
            target=taught,
            add=True,
            ignore=[t for t in lesson.targets if t not in taught and t in self.sheet.columns],
            warn=self.warnings.append,
            lookup=lesson.lookups or None,
            **self.options,
        )
        for (line, target), output in lesson.examples.items():
            if target in taught:
                session.label(line, output, target)
        learned = session.learn(self.stop)
        if not self.is_dropped:
            self.session, self.learned = session, learned
        return self.session

    def only_lacks_answers(self, lesson: Lesson) -> bool:
        """Whether its session and its audit can go on to that lesson."""
        is_same_audit = self.lesson.audit in (None, lesson.audit)
        has_no_more = self.lesson.answers.items() <= lesson.answers.items()
        return self.lesson.teaches_as(lesson) and is_same_audit and has_no_more

    def _has_examples(self, target: str) -> bool:
        typed = {line: y for (line, t), y in self.lesson.examples.items() if t == target}
        if any(output is not None for output in typed.values()):
            return True
        rows = (self.sheet.named(self.sheet.position[line]) for line in typed)
        return self.sheet.filled_cells(target) > sum(bool(row.get(target)) for row in rows)

    def _audited(self, session: Session, last: "Round | None") -> Model:
        """The audit is replayed from its answers, so it can be undone, and needs no file."""
        assert self.learned
        if not (begun := self.lesson.audit):
            return self.learned
        audit = last.audit if last and last.session is session else None
        audit = audit or Audit(
            self.learned, self.sheet.table, epsilon=begun["epsilon"], seed=begun["seed"]
        )
        answers = self.lesson.answers
        while (drawn := audit.question) and (drawn.line, drawn.target) in answers:
            audit.answer(answers[drawn.line, drawn.target] or "")
        for (line, target), output in answers.items():
            session.label(line, output, target)
        self.audit, model = audit, audit.model
        self.progress = AuditProgress(audit.question, audit.to_go, audit.certified)
        session.use(model)
        return model

    def _judge(self, session: Session, model: Model, tell: Callable[[], None]) -> None:
        self.columns = {target: Column() for target in session.targets}
        models = {target: model[target] for target in session.targets}
        told = -ROWS_BETWEEN_NEWS  # the top of the table is told of at once
        for stretch in session.stretches():
            if self.is_dropped:
                return
            for target, cells in stretch.cells.items():
                column, judged = self.columns[target], len(self.columns[target].cells)
                for n in [n for n, cell in enumerate(cells) if not cell.status]:
                    inputs = dict(zip(session.inputs, stretch.inputs[n], strict=True))
                    column.predicted[judged + n] = output = models[target](inputs)
                    if not models[target].agrees(output, cells[n].output or ""):
                        column.missed.add(judged + n)
                column.cells += cells
            if judged >= told + ROWS_BETWEEN_NEWS:
                told = judged
                tell()
        self.rivals = {target: session.rivals(MOST_RIVALS, target) for target in session.targets}
        self.trades = {target: session.trade_off(target=target) for target in session.targets}
        self.review = session.review()
