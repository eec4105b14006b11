"""Runs a user's function so that whatever it does costs one candidate, and never the run."""

import reprlib
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain
from math import isfinite
from numbers import Rational
from types import FrameType, NoneType
from typing import Any, NoReturn

from synth.operators.watchdog import LONGEST_TICK, HangError, Watchdog

FIRST_PATIENCE, LEAST_PATIENCE = 10.0, 0.004  # seconds for one call; each hang quarters it
BITS_PER_ITEM = 4  # an integer may have this many bits for each item that a list may have
STRIKES = 2  # of trouble beyond one end of an argument's range, before that end is closed
BATCH_PATIENCE = 0.25  # of the patience for one call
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
    is_slow: bool = False  # a batch of calls has run out of time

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
        self.is_wary = False
        """Whether each call's arguments are looked at first."""
        self.has_given_up = False
        self._mixes_floats = False  # with our exact numbers, so it is given those as floats too
        self._hung: set[tuple[Any, ...]] = set()
        self._farthest: dict[tuple[int, int], int] = {}  # answered, by position and sign
        self._strikes: dict[tuple[int, int], list[int]] = {}

    def call(self, *arguments: Any) -> Any:
        if not (watchdog := _THREAD.watchdog).is_on:
            watchdog.start()
        try:
            try:
                is_direct = not (self.is_wary or self.floats)
                value = self.function(*arguments) if is_direct else self._warily(arguments)
            except TypeError as error:
                if "Decimal" not in str(error):
                    raise
                self._mixes_floats, value = True, self._warily(_floated(arguments))
            kind = type(value)
            if kind is int:
                size = value.bit_length() // BITS_PER_ITEM
            else:
                size = len(value) if kind is str or kind is tuple or kind is list else 0
            if size > self.longest:
                raise MemoryError
            self.record.has_answered, value = True, value if kind in _PLAIN else _exact(value)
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

    def calls(self, columns: Sequence[Sequence[Any]]) -> list[Any] | None:
        """`call` on each row, with None where it fails, but watched and checked as one batch.

        None if the rows must be taken one at a time.
        """
        if self.is_wary or self.record.is_slow or not self.record.has_answered:
            return None
        values: list[Any] = []
        batch = Record("", BATCH_PATIENCE * self.record.patience)
        try:
            Guard(partial(self._run_all, columns, values), (), batch).call()
            if {*map(type, values)} <= {float, NoneType}:
                return list(map(_exact, values))  # a float is never too long
            if (longest := _longest_plain(values)) is None:
                values = list(map(_exact, values))
                longest = max(map(_size, values))
        except Exception:
            self.record.is_slow = bool(batch.trouble)
            return None
        return values if longest <= self.longest else None

    def _run_all(self, columns: Sequence[Sequence[Any]], values: list[Any]) -> None:
        if self.floats:
            columns = [[*map(float, c)] if i in self.floats else c for i, c in enumerate(columns)]
        results = map(self._in_either_type if self._mixes_floats else self.function, *columns)
        while len(values) < len(columns[0]):
            try:
                values += results
            except (ArithmeticError, LookupError, ValueError):
                values.append(None)
            else:
                if len(values) < len(columns[0]):
                    raise StopIteration  # as the function did, which `map` takes for the end

    def _in_either_type(self, *arguments: Any) -> Any:
        try:
            return self.function(*arguments)
        except TypeError as error:
            return self.function(*_floated(arguments)) if "Decimal" in str(error) else None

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
        self.is_wary = bool(self._hung or self._strikes)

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
        if self.is_wary and _size(value) <= self.longest:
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
    if type(value) in _PLAIN:
        return value
    if isinstance(value, float):
        return Decimal(str(value)) if isfinite(value) else None
    if type(value) is tuple:
        return value if _PLAIN.issuperset(map(type, value)) else tuple(map(_exact, value))
    if isinstance(value, (list, tuple)):
        return getattr(value, "_make", tuple)(map(_exact, value))  # a NamedTuple stays one
    if isinstance(value, set):
        return frozenset(value)
    if type(value) is dict:
        return FrozenDict(zip(value, map(_exact, value.values()), strict=True))
    hash(value)  # the search cannot keep what it cannot hash, so that counts as failing
    return value


def _floated(value: Any) -> Any:
    if type(value) is Decimal:
        return float(value)
    is_tuple = isinstance(value, tuple)
    return getattr(value, "_make", tuple)(map(_floated, value)) if is_tuple else value


def _longest_plain(values: list[Any]) -> int | None:
    """The greatest `_size`, if the values are of one type and `_exact` would change none."""
    kinds = {*map(type, values)}
    if NoneType in kinds:
        values = [value for value in values if value is not None]
        kinds.remove(NoneType)
    if kinds == {int}:
        return max(map(int.bit_length, values)) // BITS_PER_ITEM
    is_nested = kinds == {tuple} and not _PLAIN.issuperset(map(type, chain.from_iterable(values)))
    if is_nested and _longest_plain([*chain.from_iterable(values)]) is None:
        return None
    if kinds in ({str}, {tuple}):
        return max(map(len, values))
    is_whole = kinds <= {bool, Decimal, frozenset} or all(issubclass(k, Rational) for k in kinds)
    return 0 if is_whole and int not in kinds else None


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
