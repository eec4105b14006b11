"""Changes of case."""

from synth.operators.declaration import operator
from synth.operators.text.patterns import ALNUM, LETTER, hump_pattern, spans
from synth.operators.text.phrases import CLOSE, OPEN, Rule, rewritten

# An apostrophe continues a word (cat's, I'll) unless it follows a name's first letter (O'Neil).
TITLE_WORD = f"[{LETTER}](?=['\u2019][{LETTER}]{{3}})|[{ALNUM}]+(?:['\u2019][{LETTER}]+)*"
NAME_RULES: tuple[Rule, ...] = (
    *((f"{OPEN}Mc{letter}", f"Mc{letter.upper()}") for letter in "abcdefghiklmnopqrstvw"),
    *((f" {OPEN}{numeral}{CLOSE}", f" {numeral.upper()}") for numeral in ("Ii", "Iii", "Iv")),
)


@operator()
def upper(text: str) -> str:
    """The text in capitals."""
    return text.upper()


@operator()
def lower(text: str) -> str:
    """The text in small letters."""
    return text.lower()


@operator()
def title(text: str) -> str:
    """A Capital For Each Word, and the rest in lower case."""
    parts, position = [], 0
    for start, end in spans(text, TITLE_WORD):
        parts += [text[position:start], text[start:end].capitalize()]
        position = end
    return "".join(parts) + text[position:]


@operator()
def name_case(text: str) -> str:
    """As `title`, and squeezed, but with the capitals of `McKay` and `Henry III`."""
    return rewritten(title(text), NAME_RULES)


@operator()
def capitalize(text: str) -> str:
    """A capital first character, and the rest in lower case."""
    return text.capitalize()


@operator()
def swap_case(text: str) -> str:
    """Capitals for small letters, and small letters for capitals."""
    return text.swapcase()


@operator()
def pascal_case(text: str) -> str:
    """TheWordsRunTogether, each with a capital."""
    return "".join([text[start:end].capitalize() for start, end in spans(text, hump_pattern())])


@operator()
def camel_case(text: str) -> str:
    """theWordsRunTogether, each but the first with a capital."""
    joined = pascal_case(text)
    return joined[:1].lower() + joined[1:]
