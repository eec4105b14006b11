"""Ending a search in time even where one step, as on very long cells, outlasts the timeout."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from synth.search.budget import Budget, OutOfTimeError

TICK = 0.05  # seconds of computing between looks at the clock
GRACE = 0.1  # seconds in which the search may still stop by itself


def _must_finish(frame: FrameType | None) -> bool:
    """A module whose import is cut short may never load again, and a finaliser cannot raise."""
    codes = (caller.f_code for caller, _ in walk_stack(frame))
    return any("importlib" in code.co_filename or code.co_name == "__del__" for code in codes)


@contextmanager
def enforced(budget: Budget) -> Iterator[None]:
    """Raise OutOfTimeError wherever the block is, as Ctrl-C would, soon after its time is up.

    It takes a signal, so other threads and Windows rely on `Budget.spend` alone.
    """

    def look(_signal: int, frame: FrameType | None) -> None:
        if budget.elapsed > budget.seconds + GRACE and not _must_finish(frame):
            raise OutOfTimeError

    def report(unraisable: "sys.UnraisableHookArgs") -> None:
        # A dropped generator that is interrupted as it closes has no caller. The next tick raises.
        if not isinstance(unraisable.exc_value, OutOfTimeError):
            hook(unraisable)

    if threading.current_thread() is not threading.main_thread() or not hasattr(
        signal, "SIGVTALRM"
    ):
        yield
        return
    hook, sys.unraisablehook = sys.unraisablehook, report
    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)
        sys.unraisablehook = hook
