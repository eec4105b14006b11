"""Runs a user's function so that whatever it does costs one candidate, and never the run."""

import reprlib
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from types import FrameType, NoneType
from typing import Any, NoReturn

from synth.operators.watchdog import LONGEST_TICK, HangError, Watchdog

FIRST_PATIENCE, LEAST_PATIENCE = 10.0, 0.004  # seconds for one call; each hang quarters it
BITS_PER_ITEM = 4  # an integer may have this many bits for each item that a list may have
STRIKES = 2  # of trouble beyond one end of an argument's range, before that end is closed
RISING = (16, 64, 256, 1024, 4096, 16384)

_PLAIN = frozenset((str, int, bool, Decimal, frozenset, NoneType))


class AbandonedError(Exception):
    """In a search, the candidate is not worth running on its other rows."""


@dataclass
class Record:
    """How a user's function has behaved, for messages."""

    name: str
    patience: float = FIRST_PATIENCE
    has_answered: bool = False
    last_error: str = ""
    trouble: str = ""  # its first hang or oversized result

    @property
    def complaint(self) -> str:
        if self.trouble:
            return f"Your operator {self.name} {self.trouble}; such calls count as failing"
        if self.last_error and not self.has_answered:
            return f"Your operator {self.name} raised on every call: {self.last_error}"
        return ""


class Guard:
    """A search gives `longest`, the most items in a value, and then the guard learns as it goes:
    it refuses integers beyond those that have caused trouble. Otherwise it only ends hangs."""

    def __init__(
        self,
        function: Callable[..., Any],
        floats: Sequence[int],
        record: Record,
        longest: int = sys.maxsize,
    ) -> None:
        self.function, self.floats, self.record, self.longest = function, floats, record, longest
        self.is_wary = bool(floats)
        """Whether each call's arguments are looked at first."""
        self.has_given_up = False
        self._hung: set[tuple[Any, ...]] = set()
        self._farthest: dict[tuple[int, int], int] = {}  # answered, by position and sign
        self._strikes: dict[tuple[int, int], list[int]] = {}

    def call(self, *arguments: Any) -> Any:
        if not (watchdog := _THREAD.watchdog).is_on:
            watchdog.start()
        try:
            value = self._warily(arguments) if self.is_wary else self.function(*arguments)
            kind = type(value)
            if kind is int:
                size = value.bit_length() // BITS_PER_ITEM
            else:
                size = len(value) if kind is str or kind is tuple or kind is list else 0
            if size > self.longest:
                raise MemoryError
            is_plain = kind in _PLAIN or (kind is tuple and _PLAIN.issuperset(map(type, value)))
            self.record.has_answered, value = True, value if is_plain else _exact(value)
        except HangError:
            watchdog.pardoned = sys._getframe()
            if watchdog.culprit is not watchdog.pardoned:
                raise
            self._hung.add(arguments)
            self.record.patience = max(self.record.patience / 4, LEAST_PATIENCE)
            watchdog.tick = min(self.record.patience / 2, LONGEST_TICK)
            self._give_up("did not return from", arguments)
        except MemoryError:
            watchdog.pardoned = sys._getframe()
            self._give_up("gave too large a value for", arguments)
        except Exception as error:
            watchdog.pardoned = sys._getframe()
            if not self.record.has_answered:
                self.record.last_error = f"{type(error).__name__}: {error}"
            raise
        return value

    def find_limits(self, arguments: Sequence[Any]) -> None:
        """Raise each integer by steps, to meet a power or a repetition while it is harmless."""
        trouble, small = self.record.trouble, [3 if type(a) is int else a for a in arguments]
        for position in (p for p, argument in enumerate(arguments) if type(argument) is int):
            for number in RISING:
                try:
                    self.call(*small[:position], number, *small[position + 1 :])
                except AbandonedError:
                    self._strikes[position, 1] = [number] * STRIKES
                    break
                except Exception:
                    continue
        self.record.trouble = trouble

    def relax(self) -> None:
        """End the trials: look at the arguments only if there has been cause to."""
        self.has_given_up = False
        self.is_wary = bool(self.floats or self._hung or self._strikes)

    def _warily(self, arguments: tuple[Any, ...]) -> Any:
        if self._hung and arguments in self._hung:
            self._fail()
        for (position, sign), strikes in self._strikes.items():
            number = arguments[position]
            if len(strikes) >= STRIKES and type(number) is int and sign * number >= strikes[-1]:
                self._note("was too costly to try on", arguments)
                self._fail()
        value = self.function(
            *[float(a) if i in self.floats else a for i, a in enumerate(arguments)]
        )
        if _size(value) <= self.longest:
            for end, reach in _ends(arguments):
                self._farthest[end] = max(reach, self._farthest.get(end, reach))
        return value

    def _give_up(self, what: str, arguments: tuple[Any, ...]) -> NoReturn:
        self._note(what, arguments)
        self.is_wary = True
        beyond = [(r, end) for end, r in _ends(arguments) if r > self._farthest.get(end, r)]
        if beyond and self.longest < sys.maxsize:
            reach, end = max(beyond)
            self._strikes[end] = sorted([*self._strikes.get(end, ()), reach], reverse=True)
        self._fail()

    def _note(self, what: str, arguments: tuple[Any, ...]) -> None:
        if not self.record.trouble:
            self.record.trouble = f"{what} {self.record.name}({', '.join(map(_shown, arguments))})"

    def _fail(self) -> NoReturn:
        self.has_given_up = True
        raise AbandonedError if self.longest < sys.maxsize else TimeoutError


def _patience(frame: FrameType) -> float:
    guard: Guard = frame.f_locals["self"]
    return guard.record.patience


class _Thread(threading.local):
    def __init__(self) -> None:
        self.watchdog = Watchdog(Guard.call.__code__, _patience)


_THREAD = _Thread()


def rearm_after_fork() -> None:
    """A forked process inherits no timer."""
    _THREAD.watchdog.is_on = False


class FrozenDict(dict[Any, Any]):
    """A dict that the search can keep. Copy it before changing it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("an operator must not change its argument: copy the dict first")

    __setitem__ = __delitem__ = __ior__ = pop = popitem = setdefault = update = clear = _refuse


def _exact(value: Any) -> Any:
    """The value in synth's own types, which can be compared and hashed."""
    if isinstance(value, float):
        number = Decimal(str(value))
        return number if number.is_finite() else None
    if isinstance(value, list | tuple):
        if _PLAIN.issuperset(map(type, value)):
            return value if hasattr(value, "_make") else tuple(value)
        return getattr(value, "_make", tuple)(map(_exact, value))  # a NamedTuple stays one
    if isinstance(value, set):
        return frozenset(value)
    if type(value) is dict:
        return FrozenDict(zip(value, map(_exact, value.values()), strict=True))
    hash(value)  # the search cannot keep what it cannot hash, so that counts as failing
    return value


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length() // BITS_PER_ITEM
    return len(value) if type(value) in (str, tuple, list) else 0


def _ends(arguments: Sequence[Any]) -> list[tuple[tuple[int, int], int]]:
    """How far each integer argument reaches upwards, and downwards."""
    numbers = [(i, number) for i, number in enumerate(arguments) if type(number) is int]
    return [((i, sign), sign * number) for i, number in numbers for sign in (1, -1)]


def _shown(value: Any) -> str:
    text = "…"
    with suppress(ValueError):  # it holds an integer too long to write
        text = text if _size(value) > 100 or callable(value) else reprlib.repr(value)
    return text if len(text) <= 40 else text[:39] + "…"
