"""One open table. Each step is journalled, and then replaces the round that is under way."""

import hashlib
import secrets
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Condition, Thread
from typing import Any

from synth.api import Session
from synth.atomic import atomic_write
from synth.errors import InputError
from synth.page.journal import Journal
from synth.page.lesson import Lesson
from synth.page.round import Phase, Round
from synth.page.sheet import Sheet


class Workspace:
    def __init__(
        self, sheet: Sheet, targets: Sequence[str], lookups: Sequence[str], **options: Any
    ) -> None:
        """`options` are the session's."""
        self.version = 0  # grows whenever there is more to show
        self._options, self._news = options, Condition()
        self._likely_targets = sheet.likely_targets
        self._is_closed = False
        self.round = Round(sheet, self._lesson(sheet), options, {})
        if targets and self._checked(targets) != self.round.lesson.targets:
            self.set_targets(targets)
        if added := [name for name in lookups if name not in self.round.lesson.lookups]:
            self._add_lookups(added)
        self._worker = Thread(target=self._work, daemon=True)
        self._worker.start()

    @property
    def journal(self) -> Journal:
        return self.round.sheet.journal

    def close(self) -> None:
        with self._news:
            self._is_closed = True
            self.round.drop()
            self._tell()
        self._worker.join()

    def wait(self, version: int, seconds: float) -> None:
        """Until there is more to show than in that version."""
        with self._news:
            self._news.wait_for(lambda: self.version != version, seconds)

    def set_targets(self, names: Sequence[str]) -> None:
        self._step("targets", names=self._checked(names))

    def set_cells(self, cells: Sequence[Mapping[str, Any]], step_id: str | None = None) -> None:
        """Each has a `line`, a `target` and an `output`, which is None to remove an example."""
        self._step("cells", step_id, cells=self._anchored(cells))

    def undo(self, step_id: str | None = None) -> None:
        with self._news:
            self.journal.undo(step_id)
            self._begin(self.round.sheet.refreshed())

    def add_lookup_sheet(self, sheet: str) -> None:
        if sheet not in self.round.sheet.table.sheets:
            raise InputError(f"{self.round.sheet.path.name} has no sheet {sheet!r}")
        self._add_lookups([f"{self.round.sheet.path.resolve()}:{sheet}"])

    def add_lookup_file(self, name: str, content: bytes) -> None:
        """A browser gives a file's content and not its place, so the journal keeps a copy."""
        folder = self.journal.folder / hashlib.sha256(content).hexdigest()[:16]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = folder / Path(name).name
        with atomic_write(path) as file:
            file.write(content)
        self._add_lookups([str(path)])

    def remove_lookup(self, position: int) -> None:
        lookups = self.round.lesson.lookups
        self._set_lookups([name for n, name in enumerate(lookups) if n != position])

    def begin_audit(self, epsilon: float) -> None:
        """Its seed is new, so that no program has been learned from the rows that it will draw."""
        if not 0 < epsilon < 1:
            raise InputError("the error to certify must be between 0 and 100%")
        self._step("audit", epsilon=epsilon, seed=secrets.randbits(32))

    def answer(self, cell: Mapping[str, Any], step_id: str | None = None) -> None:
        self._step("answer", step_id, cells=self._anchored([cell]))

    @contextmanager
    def finished(self) -> Iterator[Session]:
        """The session, once it has caught up with every step and with the file. It stays so."""
        with self._news:
            self.refresh()
            self._news.wait_for(lambda: self.round.phase is Phase.DONE)
            if self.round.error or not self.round.session:
                raise InputError(self.round.error or "there is no rule yet: type an example")
            yield self.round.session

    def refresh(self) -> None:
        """Take up the file anew, if it has been saved since."""
        with self._news:
            if (sheet := self.round.sheet.refreshed()) is not self.round.sheet:
                self._begin(sheet)

    def _checked(self, targets: Sequence[str]) -> tuple[str, ...]:
        if not all(name.strip() for name in targets):
            raise InputError("an output column needs a name")
        return self._session([name.strip() for name in targets]).targets if targets else ()

    def _session(self, targets: Sequence[str], lookups: Sequence[str] | None = None) -> Session:
        return Session(self.round.sheet.table, target=targets, add=True, lookup=lookups)

    def _anchored(self, cells: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """With their rows' inputs, by which they are found again if rows move."""
        sheet, targets = self.round.sheet, self.round.lesson.targets
        for cell in cells:
            if cell["target"] not in targets or cell["line"] not in sheet.position:
                raise InputError(f"line {cell['line']} has no output {cell['target']!r}")
            if not isinstance(cell["output"], str | None):
                raise InputError("an example must be text")
        inputs = [name for name in self._session(targets).inputs if name in sheet.columns]
        rows = (sheet.named(sheet.position[cell["line"]]) for cell in cells)
        return [
            {key: cell[key] for key in ("line", "target", "output")}
            | {"inputs": {name: row[name] for name in inputs}}
            for cell, row in zip(cells, rows, strict=True)
        ]

    def _add_lookups(self, names: Sequence[str]) -> None:
        """A table that cannot be read is refused here, and not at each round."""
        self._session(["output"], names)
        self._set_lookups(list(dict.fromkeys([*self.round.lesson.lookups, *names])))

    def _set_lookups(self, names: Sequence[str]) -> None:
        self._step("lookups", names=names)

    def _step(self, kind: str, step_id: str | None = None, **details: Any) -> None:
        with self._news:
            if kind != "targets" and not any(s["kind"] == "targets" for s in self.journal.steps):
                self.journal.add("targets", names=self.round.lesson.targets)
            self.journal.add(kind, step_id, **details)
            self._begin(self.round.sheet.refreshed())

    def _lesson(self, sheet: Sheet) -> Lesson:
        return Lesson(self._likely_targets, ()).follow(sheet.journal.steps, sheet)

    def _begin(self, sheet: Sheet) -> None:
        self.round.drop()
        before = self.round.outputs() if sheet is self.round.sheet else {}
        self.round = Round(sheet, self._lesson(sheet), self._options, before)
        self._tell()

    def _tell(self) -> None:
        with self._news:
            self.version += 1
            self._news.notify_all()

    def _work(self) -> None:
        last: Round | None = None
        while True:
            with self._news:
                self._news.wait_for(lambda: self.round.phase is not Phase.DONE or self._is_closed)
                current = self.round
            if self._is_closed:
                return
            try:
                current.run(last, self._tell)
            except Exception as error:  # the page must outlive a fault in one search
                traceback.print_exc()
                current.error = f"synth failed on these examples, which is a bug: {error}"
            current.phase, last = Phase.DONE, current
            self._tell()
