"""The parts of a person's name, written `Dr. Ada M. van Dam Jr.` or `van Dam, Ada M.`

Each fails on a text with a digit or a sign, with two commas, or with more than six words.
"""

from functools import lru_cache

from synth.operators.declaration import operator
from synth.operators.text.patterns import LETTER, compiled, spans
from synth.operators.text.phrases import in_any_case

TITLES = "mr mrs ms miss mx dr prof sir dame rev capt mme mlle herr frau"
SUFFIXES = "jr sr ii iii iv phd ph.d md m.d esq dds cpa mba"
PARTICLES = "van von der den de del della di da dos du la le ter ten bin al el st."


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(map(in_any_case, words.split()))})"


@lru_cache(maxsize=1)
def name_regexes() -> tuple[str, str]:
    """For a word that is no part of the name, and for the surname that ends it."""
    return f"^{_any_of(f'{TITLES} {SUFFIXES}')}[.]?$", f" ((?:{_any_of(PARTICLES)} )*[^ ]+)$"


NAME_WORD = f"[{LETTER}][{LETTER}.'\u2019-]*"
WHOLE_NAME = f"^{NAME_WORD}(?: {NAME_WORD}){{0,5}}$"


@lru_cache(maxsize=1 << 12)
def _halves(text: str) -> tuple[str, str] | None:
    """The given names and the surname. A name of one word has only the first."""
    extra, ending = map(compiled, name_regexes())
    words = [word for word in text.replace(",", " , ").split() if not extra.match(word)]
    last, comma, first = " ".join(words).strip(" ,").partition(" , ")
    name = f"{first} {last}" if comma else last
    if not spans(name, WHOLE_NAME):
        return None
    if not comma:
        last = found[1] if (found := ending.search(name)) else ""
    return name.removesuffix(last).rstrip(" "), last


@operator()
def plain_name(text: str) -> str | None:
    """The given names and then the surname, without titles or suffixes."""
    halves = _halves(text)
    return halves and " ".join(halves).rstrip(" ")


@operator()
def given_name(text: str) -> str | None:
    """The first name."""
    halves = _halves(text)
    return halves and halves[0].partition(" ")[0]


@operator()
def middle_names(text: str) -> str | None:
    """The names or initials between the first name and the surname, if any."""
    halves = _halves(text)
    return halves and halves[0].partition(" ")[2]


@operator()
def surname(text: str) -> str | None:
    """The last name, with any particles such as `van` or `de la`; empty for a name of one word."""
    halves = _halves(text)
    return halves and halves[1]
