"""The table on the page, held in memory."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from synth.api import Session, Table
from synth.atomic import atomic_write
from synth.errors import InputError
from synth.page.journal import Journal

MOST_ROWS = 500_000  # browsers cannot scroll through many more


class Sheet:
    """While the file is as the page saved it, the table is the one from before that save.

    So synth's own fills never come back as the file's cells, and every step can still be undone.
    """

    def __init__(self, path: Path, opened: Callable[[Path], Table]) -> None:
        self.path, self._opened = path, opened
        self._stamp, self.table = _stamp(path), opened(path)
        self.journal = Journal(path, self.table.sheet)
        self.digest, self._read_from = _digest(path), path
        for step in reversed(self.journal.steps):
            if step["kind"] == "saved" and step["written"] == self.digest:
                if (original := self._kept(step["original"])).exists():
                    self.digest, self._read_from = step["original"], original
                    self.table = opened(original)
                break
        if not self.table.hold(MOST_ROWS):
            raise InputError(
                f"{self.table.name} has over {MOST_ROWS:,} rows, the most that the page shows. "
                "Open a part of it, save the model, and fill the whole with `synth apply`"
            )
        self.rows, self.columns = list(self.table.rows()), self.table.columns
        self.position = {line: n for n, (line, _) in enumerate(self.rows)}

    def refreshed(self) -> "Sheet":
        """Read again, if the file has been saved since."""
        is_changed = _stamp(self.path) not in (self._stamp, None)
        return Sheet(self.path, self._opened) if is_changed else self

    def save(self, session: Session) -> list[str]:
        """Fill the file in place, and give any warnings. Statuses tell the fills from labels."""
        original = self._kept(self.digest)
        original.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=original.parent) as folder:
            filled = Path(folder, self.path.name)
            warnings = session.fill(filled, status=True).warnings
            _copy(self._read_from, original)
            self.journal.add("saved", original=self.digest, written=_digest(filled))
            _copy(filled, self.path)
        return warnings

    def _kept(self, digest: str) -> Path:
        return self.journal.folder / digest / self.path.name

    @property
    def filled_name(self) -> str:
        is_only_read = self.path.suffix.lower() in (".xls", ".ods")
        return f"{self.path.stem}-filled{'.xlsx' if is_only_read else self.path.suffix}"

    def named(self, position: int) -> dict[str, str]:
        return dict(zip(self.columns, self.rows[position][1], strict=True))

    def filled_cells(self, column: str) -> int:
        if column not in self.columns:
            return 0
        index = self.columns.index(column)
        return sum(1 for _, cells in self.rows if cells[index])

    @cached_property
    def likely_targets(self) -> tuple[str, ...]:
        """The command's default target, if it is mostly blank or synth has filled it before."""
        try:
            (target,) = Session(self.table).targets
        except InputError:
            return ()
        is_begun = target != self.columns[-1] or 2 * self.filled_cells(target) <= len(self.rows)
        return (target,) if is_begun else ()

    def find(self, line: int, inputs: Mapping[str, str]) -> int | None:
        """The line of the row that had these inputs: the same one, unless rows have moved."""
        wanted = [(self.columns.index(c), cell) for c, cell in inputs.items() if c in self.columns]
        in_place = [self.rows[self.position[line]]] if line in self.position else []
        for rows in (in_place, self.rows if wanted else ()):
            for found, cells in rows:
                if all(cells[index] == cell for index, cell in wanted):
                    return found
        return None


def _copy(source: Path, destination: Path) -> None:
    with atomic_write(destination) as file:
        file.write(source.read_bytes())


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
