"""From a text to a list of its parts and back, and the tests that pick among them."""

from collections.abc import Callable

from synth.operators.declaration import Items, operator
from synth.operators.text.cutting import gaps
from synth.operators.text.patterns import matched_texts, spans
from synth.operators.text.rewriting import LONGEST_TEXT


@operator()
def split(text: str, separator: str) -> Items:
    """The fields between the matches of a separator."""
    return tuple([text[start:end] for start, end in gaps(spans(text, separator), len(text))])


@operator()
def matches(text: str, pattern: str) -> Items:
    """Every match of the pattern."""
    return tuple(matched_texts(text, pattern))


@operator()
def join(parts: Items, separator: str) -> str | None:
    """The texts of a list, with a separator between them."""
    return separator.join(parts) if len(parts) * len(separator) <= LONGEST_TEXT else None


@operator()
def join_filled(parts: Items, separator: str) -> str:
    """The texts that are not blank, each trimmed, with a separator between them."""
    return separator.join(filter(None, map(str.strip, parts)))


@operator()
def chunks(text: str, size: int) -> Items | None:
    """The text in runs of this many characters. The last may be shorter."""
    return tuple([text[at : at + size] for at in range(0, len(text), size)]) if size > 0 else None


@operator()
def replace_each(text: str, pattern: str, change: Callable[[str, int], str]) -> str:
    """The text with each match changed where it stands."""
    found = spans(text, pattern)
    changed = [change(text[start:end], place) for place, (start, end) in enumerate(found)]
    kept = [text[start:end] for start, end in gaps(found, len(text))]
    return "".join(map(str.__add__, kept, [*changed, ""]))


@operator()
def count_matches(text: str, pattern: str) -> int:
    """How often the pattern matches."""
    return len(spans(text, pattern))


@operator()
def contains(text: str, pattern: str) -> bool:
    """Whether the pattern matches anywhere."""
    return bool(spans(text, pattern))


@operator()
def starts_with(text: str, pattern: str) -> bool:
    """Whether the first match is at the start."""
    found = spans(text, pattern)
    return bool(found) and found[0][0] == 0


@operator()
def ends_with(text: str, pattern: str) -> bool:
    """Whether the last match is at the end."""
    found = spans(text, pattern)
    return bool(found) and found[-1][1] == len(text)


@operator()
def is_match(text: str, pattern: str) -> bool:
    """Whether the whole text is one match."""
    return spans(text, pattern) == [(0, len(text))]
