"""The errors that users are meant to see."""

from typing import Any


class SynthError(Exception):
    """The base of every error that synth raises on purpose."""


class InputError(SynthError, ValueError):
    """Bad input or usage. The message names the cause and the place."""


class NoProgramError(SynthError):
    """No program explains the examples. The message says how near the search came."""

    def __init__(self, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details or {}


class SynthWarning(UserWarning):
    """A sign that the rows are no random sample, or that a table is not read as was meant."""
