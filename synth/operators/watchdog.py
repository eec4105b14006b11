"""Interrupts a call of a user's function that does not return.

A timer looks at the stack now and then, so a call pays nothing for being watched. The timer is a
signal in the main thread, which also interrupts sleeps and long arithmetic. Elsewhere it is a
thread, which interrupts only Python code. It stops by itself once no call is running.
"""

import atexit
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

LONGEST_TICK, SHORTEST_WAIT = 0.05, 0.05  # seconds; a shorter wait may be another process's turn


class HangError(BaseException):
    """Raised inside the call. It is no Exception, lest the function itself catch it."""


class Watchdog:
    """Watches this thread's frames of `code`. `patience(frame)` is how long each may last."""

    def __init__(self, code: CodeType, patience: Callable[[FrameType], float]) -> None:
        self.code, self.patience = code, patience
        self.is_on = False
        self.culprit: FrameType | None = None
        self.pardoned: FrameType | None = None
        """A call that has failed, and is only tidying up."""
        self.tick = LONGEST_TICK
        self._since: dict[FrameType, tuple[float, float]] = {}
        self._thread = threading.get_ident()

    def start(self) -> None:
        self.is_on = True
        if threading.current_thread() is threading.main_thread() and hasattr(signal, "setitimer"):
            is_free = not signal.getitimer(signal.ITIMER_REAL)[0]
            self._timer = signal.ITIMER_REAL if is_free else signal.ITIMER_PROF
            self._signal = signal.SIGALRM if is_free else signal.SIGPROF
            self._previous = signal.signal(self._signal, self._on_signal)
            signal.setitimer(self._timer, self.tick)
            atexit.register(self._stop_signals)
        else:
            threading.Thread(target=self._from_a_thread, daemon=True).start()

    def _on_signal(self, _: int, frame: Any) -> None:
        is_stuck = self._is_stuck(frame)
        if not self._since:
            self._stop_signals()
            return
        signal.setitimer(self._timer, self.tick)
        if is_stuck:
            raise HangError

    def _stop_signals(self) -> None:
        atexit.unregister(self._stop_signals)
        signal.setitimer(self._timer, 0)
        signal.signal(self._signal, self._previous or signal.SIG_DFL)
        self.is_on = False

    def _from_a_thread(self) -> None:
        import ctypes

        interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        while self.is_on:
            time.sleep(self.tick)
            self.is_on = False  # first, or a call that began meanwhile would go unwatched
            if self._is_stuck(sys._current_frames().get(self._thread)):
                interrupt(ctypes.c_ulong(self._thread), ctypes.py_object(HangError))
            if self.is_on:  # that call started another thread
                return
            self.is_on = bool(self._since)

    def _is_stuck(self, frame: FrameType | None) -> bool:
        """Whether a call on this stack has outlasted its patience. The innermost is the culprit."""
        is_unwinding = frame is self.culprit  # interrupted already, and about to catch that
        now, calls = (time.process_time(), time.monotonic()), []
        while frame:
            calls += [frame] * (frame.f_code is self.code and frame is not self.pardoned)
            frame = frame.f_back
        self._since = {call: self._since.get(call, now) for call in calls}
        for call, (computed, waited) in () if is_unwinding else self._since.items():
            limit = self.patience(call)
            if now[0] - computed > limit or now[1] - waited > max(limit, SHORTEST_WAIT):
                self.culprit, self._since[call] = call, now
                return True
        return False
