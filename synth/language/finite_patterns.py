"""The tokens of a terminal that lists them, such as `DIGIT: "0".."9"`."""

import re
from itertools import accumulate, islice
from typing import Any

MOST_TOKENS = 1024
LONGEST_TOKEN = 1024


class _NotListedError(Exception):
    pass


def finite_matches(pattern: str) -> list[str] | None:
    """Every string that the regex matches, or None where there are too many."""
    items = re._parser.parse(pattern)  # the library has no public way to read a regex's structure
    if items.getwidth()[1] > LONGEST_TOKEN:
        return None
    try:
        return list(dict.fromkeys(_sequence(items)))
    except _NotListedError:
        return None


def _sequence(items: Any) -> list[str]:
    tokens = [""]
    for kind, argument in items:
        tokens = _joined(tokens, _item(kind.name, argument))
    return tokens


def _joined(starts: list[str], endings: list[str]) -> list[str]:
    longest = max(map(len, starts)) + max(map(len, endings))
    if len(starts) * len(endings) > MOST_TOKENS or longest > LONGEST_TOKEN:
        raise _NotListedError
    return [start + ending for start in starts for ending in endings]


def _item(kind: str, argument: Any) -> list[str]:
    if kind == "LITERAL":
        return [chr(argument)]
    if kind == "RANGE":
        return [chr(point) for point in range(argument[0], argument[1] + 1)]
    if kind == "CATEGORY" and argument.name == "CATEGORY_DIGIT":
        return list("0123456789")
    if kind == "IN":
        return [token for item in argument for token in _sequence([item])]
    if kind == "BRANCH":
        return [token for branch in argument[1] for token in _sequence(branch)]
    if kind == "SUBPATTERN":
        return _sequence(argument[3])
    if kind == "MAX_REPEAT" and argument[1] <= MOST_TOKENS:
        least, most, body = argument
        repeated = accumulate([_sequence(body)] * most, _joined, initial=[""])
        return [token for tokens in islice(repeated, least, None) for token in tokens]
    raise _NotListedError
