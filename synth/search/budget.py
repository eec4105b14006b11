"""What a search may spend. Decisions go by counted work, so that a rerun finds the same program."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from threading import Event

DEFAULT_MEMORY = 4 << 30
PROCESS_BYTES, REGROWING_SHARE = 64 << 20, 1 / 16  # of the cap: kept for Python, and for rehashing
SECOND = 1_000_000
"""Work is counted in units of roughly a microsecond on one core."""

_CLOCK_INTERVAL = 2_000
_CANCEL: ContextVar[Event | None] = ContextVar("cancel", default=None)


class Stopped(StrEnum):
    """Why a search ended."""

    SHORTEST = "shortest"  # every shorter program was ruled out
    SETTLED = "settled"  # further work stopped finding better programs
    EXHAUSTED = "exhausted"  # nothing was left to try
    TIMEOUT = "timeout"
    MEMORY = "memory"
    INTERRUPTED = "interrupted"


class OutOfTimeError(BaseException):
    """Unwinds the search when the clock runs out. Like Ctrl-C, it is no failure of an operator."""


@contextmanager
def cancellable(cancel: Event | None) -> Iterator[None]:
    """Once another thread sets the event, this thread's searches end as they do on Ctrl-C."""
    token = _CANCEL.set(cancel)
    try:
        yield
    finally:
        _CANCEL.reset(token)


class Budget:
    def __init__(
        self,
        seconds: float = float("inf"),
        *,
        memory: int = DEFAULT_MEMORY,
        jobs: int | None = None,
        timeout: float | None = None,
    ) -> None:
        self.seconds = seconds
        self.timeout = seconds if timeout is None else timeout
        """The whole run's. Allowances go by this, since the `seconds` left depend on the clock."""
        self.jobs = jobs or os.cpu_count() or 1
        self.work = 0
        self.lane = 0  # 1 in the process that a long search forks
        self.free_memory = int(memory * (1 - REGROWING_SHARE)) - min(PROCESS_BYTES, memory // 2)
        self.ran_out_of_memory = False
        self._started = time.monotonic()
        self._next_look = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def spend(self, work: float) -> None:
        """Count work. Raises OutOfTimeError past the deadline: call it every few milliseconds."""
        self.work += int(work)
        if self.work >= self._next_look:
            self.check_clock()
            self._next_look = self.work + _CLOCK_INTERVAL

    def check_clock(self) -> None:
        if self.elapsed > self.seconds:
            raise OutOfTimeError
        if (cancel := _CANCEL.get()) and cancel.is_set():
            raise KeyboardInterrupt

    def reserve(self, size: int) -> bool:
        """Claim bytes of the memory cap. On False, go on without growing."""
        if size > self.free_memory:
            self.ran_out_of_memory = True
            return False
        self.free_memory -= size
        return True

    def release(self, size: int) -> None:
        self.free_memory += size
