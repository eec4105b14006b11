"""Whole Python processes, with their wall time and peak memory."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
GRACE = 3  # seconds past a solver's own timeout before it is killed


class Run(NamedTuple):
    status: int
    output: str
    errors: str
    seconds: float
    megabytes: float  # of its largest process, where it starts others
    was_killed: bool
    cpu_seconds: float = 0.0

    @property
    def fault(self) -> str | None:
        """Status 1 is no fault: it says that no program was found."""
        if self.was_killed:
            return "hang"
        if self.status < 0 or "Traceback" in self.errors:
            return "crash"
        return "refused" if self.status > 1 else None


def run_python(*arguments: object, limit: float) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        figures, output, errors = (Path(folder, name) for name in ("figures", "output", "errors"))
        launcher = [sys.executable, "-IS", HERE / "launcher.py", figures, limit]
        command = list(map(str, [*launcher, sys.executable, *arguments]))
        with output.open("wb") as out, errors.open("wb") as err:
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, check=True)
        status, seconds, peak_bytes, cpu = map(float, figures.read_text().split())
        texts = (path.read_text("utf-8", "replace") for path in (output, errors))
        was_killed = status < 0 and seconds >= limit
        return Run(int(status), *texts, seconds, peak_bytes / 1e6, was_killed, cpu)


def run_synth(*arguments: object, limit: float) -> Run:
    return run_python("-m", "synth", *arguments, limit=limit)
