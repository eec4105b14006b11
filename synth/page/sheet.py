"""The table on the page, held in memory."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

from synth.api import Session, Table
from synth.errors import InputError

MOST_ROWS = 500_000  # browsers cannot scroll through many more


class Sheet:
    def __init__(self, path: Path, opened: Callable[[], Table]) -> None:
        self.path, self._opened = path, opened
        self._stamp = _stamp(path)
        self.table = opened()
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


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
