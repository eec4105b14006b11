"""What a person has done to one table: an append-only log, so that no step is ever rewritten."""

import hashlib
import json
import os
import secrets
from pathlib import Path
from typing import Any

from synth.errors import InputError

FORMAT, VERSION = "synth-page", 1

Step = dict[str, Any]
"""Its `kind` is `targets`, `lookups`, `cells`, `audit`, `answer`, `saved` or `undo`."""


class Journal:
    def __init__(self, source: Path, sheet: str) -> None:
        home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        key = hashlib.sha256(os.fsencode(source.resolve()) + b"\0" + sheet.encode()).hexdigest()
        self.folder = home / "synth" / key[:16]
        self._path = self.folder / "steps.jsonl"
        self._header = {"format": FORMAT, "version": VERSION, "file": str(source.resolve())}
        self.steps: tuple[Step, ...] = ()  # those that were not undone
        self._known: set[str] = set()
        for step in self._stored():
            self._take(step)

    def add(self, kind: str, step_id: str | None = None, **details: Any) -> None:
        """It is on disk when this returns. A step that is sent again is taken once."""
        step = {"kind": kind, "id": step_id or secrets.token_hex(8), **details}
        if step["id"] in self._known:
            return
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                header = "" if file.tell() else json.dumps(self._header)
                file.write(f"{header}\n{json.dumps(step)}")  # the break ends any torn line
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot keep your work in {self._path}: {error.strerror}") from None
        self._take(step)

    def undo(self, step_id: str | None = None) -> None:
        if self.undoable:
            self.add("undo", step_id, of=self.undoable[-1]["id"])

    @property
    def undoable(self) -> list[Step]:
        return [step for step in self.steps if step["kind"] != "saved"]

    def _take(self, step: Step) -> None:
        self._known.add(step["id"])
        if step["kind"] == "undo":
            self.steps = tuple(kept for kept in self.steps if kept["id"] != step["of"])
        else:
            self.steps += (step,)

    def _stored(self) -> list[Step]:
        if not self._path.exists():
            return []
        header, *steps = map(_parsed, self._path.read_bytes().split(b"\n"))
        if header.get("version", VERSION) != VERSION:
            raise InputError(f"{self._path} was written by a later synth: upgrade, or move it away")
        return [step for step in steps if "id" in step]


def _parsed(line: bytes) -> Step:
    """Nothing, for a line that a killed server left half written."""
    try:
        return dict(json.loads(line))
    except (TypeError, ValueError):
        return {}
