"""Users' text and counts as they appear in messages: short, on one line, and harmless."""

import json
from collections.abc import Collection

LONGEST_CELL = 40  # characters
LINES_SHOWN = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def escaped(text: str) -> str:
    """Control and invisible characters written out, so that none reaches a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shortened(text: str, most: int = LONGEST_CELL) -> str:
    """Its start and its end."""
    return (
        text if len(text) <= most else f"{text[: 2 * most // 3]}…{text[2 * most // 3 + 1 - most :]}"
    )


def cell_text(cell: str, most: int = LONGEST_CELL) -> str:
    return escaped(json.encoder.encode_basestring(shortened(cell, most)))


def name_text(column: str) -> str:
    return escaped(shortened(column))


def lines_text(lines: Collection[int], total: int | None = None) -> str:
    """Such as "lines 3, 8 and 2 more". `total` counts those that are not given too."""
    total, shown = total or len(lines), sorted(lines)[:LINES_SHOWN]
    more = f" and {total - len(shown):,} more" * (total > len(shown))
    return f"line{'s' * (total > 1)} {', '.join(map(str, shown))}{more}"
