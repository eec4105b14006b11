"""Standard error: warnings, and a progress bar for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from synth.api.choices import is_compiled
from synth.api.results import Filled
from synth.wording import counted, escaped

QUIET_SECONDS = 0.8
REFRESH_SECONDS = 0.2


def warn(message: str) -> None:
    print(f"synth: warning: {escaped(message)}", file=sys.stderr)


def tell_of(filled: Filled) -> None:
    if filled.changed:
        print(f"synth: {counted(filled.changed, 'earlier fill')} changed", file=sys.stderr)
    for message in filled.warnings:
        warn(message)


def warn_if_uncompiled() -> None:
    if not is_compiled():
        warn("installed without a C compiler, so the search runs on NumPy and is slower")


@contextmanager
def progress(
    description: str, total: float | None = None, completed: Callable[[], float] | None = None
) -> Iterator[None]:
    """On a terminal only. The bar fills as `completed`, or else the seconds, reach `total`.

    It pulses where the end is not known.
    """
    done = threading.Event()
    arguments = (description, total, completed, done)
    drawer = threading.Thread(target=_draw, args=arguments, daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield
    finally:
        done.set()
        if drawer.is_alive():
            drawer.join()


def _draw(
    description: str,
    total: float | None,
    completed: Callable[[], float] | None,
    done: threading.Event,
) -> None:
    started = time.monotonic()
    if done.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = ("{task.description}", BarColumn(), "{task.fields[seconds]:.0f} s")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, seconds=QUIET_SECONDS)
        while not done.wait(REFRESH_SECONDS):
            seconds = time.monotonic() - started
            bar.update(task, completed=completed() if completed else seconds, seconds=seconds)
