"""Cues: what in some texts suggests an operator, and the options that it may be called with."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

Options: TypeAlias = tuple[Any, ...]
"""The arguments after the first."""

Cues: TypeAlias = Callable[..., Iterable[Options]]
"""A reader's `cues(cells)`, or a writer's `cues(outputs, number)`. The texts come one a line, and
the number is the one that the first output may show. The likeliest options come first.
"""


def cue(regex: str, *options: Any) -> Cues:
    """Each of these as the one option, or else no option, wherever a line has a match."""
    calls = [(option,) for option in options] or [()]
    return lambda texts, *_: calls if re.search(regex, texts, re.MULTILINE) else ()
