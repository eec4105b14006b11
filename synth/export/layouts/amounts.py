"""The layouts of amounts, such as `($1,200.50)`, `3.5K` or `4h 39m`.

A text's *skeleton* is what is left of it with `#` for each numeral, and without the spaces, signs
and words that change nothing: `(#)`, `#k`, `#h#m`. In one skeleton an amount is a linear function
of the numerals, whose factors are found by probing the operator.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from synth.export.layouts import one_of
from synth.export.layouts.dates import FLAGS

Read = Callable[[str], int | Decimal | None]

FEW_SKELETONS, MOST_SKELETONS = 6, 30
MOST_IDLE_WORDS = 8
MOST_NUMERALS = 12  # in one text
LARGEST_DENOMINATOR = 10**12
CURRENCY_SIGNS = "$€£¥₹"
GROUP_MARKS = "'’ \xa0\u202f"
USUAL = ("1", "-1", "(1)")  # read in any table, if the operator agrees


class Numerals(NamedTuple):
    """How the numerals are found, and which mark is the decimal one."""

    regex: str
    groups: str  # the marks that are dropped, beside the point or comma that is not decimal
    mark: str  # empty where it differs from numeral to numeral
    has_comma: str = ""  # then, a regex that finds the numerals with a decimal comma

    def plain(self, numeral: str) -> str:
        mark = self.mark or ".,"[bool(re.search(self.has_comma, numeral))]
        dropped = one_of(self.groups + ".,".replace(mark, ""))
        return re.sub(dropped, "", numeral).replace(",", ".")


class Linear(NamedTuple):
    factors: tuple[Fraction, ...]  # of each numeral in turn
    constant: Fraction = Fraction()


class AmountLayouts(NamedTuple):
    numerals: Numerals
    idle: str  # a regex for what is dropped from a skeleton
    skeletons: dict[str, Linear]  # in lower case; with none, the amount is just the nth numeral
    nth: int = 0

    def skeleton(self, text: str) -> str:
        return re.sub(self.idle, "", re.sub(self.numerals.regex, "#", text.lower()))

    def read(self, text: str) -> Fraction | None:
        values = [
            Fraction(self.numerals.plain(n)) for n in re.findall(self.numerals.regex, text, FLAGS)
        ]
        if not self.skeletons:
            return values[self.nth] if -len(values) <= self.nth < len(values) else None
        linear = self.skeletons.get(self.skeleton(text))
        if linear is None or len(values) != len(linear.factors):
            return None
        return sum(map(Fraction.__mul__, linear.factors, values), linear.constant)


def amount_layouts(texts: Sequence[str], read: Read, nth: int | None) -> AmountLayouts | None:
    """`nth` is for an operator that just picks a numeral. None if no layouts agree with it."""
    others = (re.sub("[0-9]", digit, text, count=1) for text in texts for digit in "09")
    checked = {text: read(text) for text in (*texts, *filter(read, others))}
    for numerals in _numerals(texts):
        by_skeleton = [_by_skeleton(texts, read, numerals, idle) for idle in _idle(texts, read)]
        options = [own for own in by_skeleton if 0 < len(own.skeletons) <= MOST_SKELETONS]
        if nth is not None:
            few = [own for own in options if _is_simple(own)]
            signed = numerals._replace(regex=f"-?(?:{numerals.regex})")
            options = [*few, *(AmountLayouts(n, "", {}, nth) for n in (signed, numerals)), *options]
        for layouts in options:
            if all(_is_same(layouts.read(text), value) for text, value in checked.items()):
                return layouts
    return None


def _is_simple(layouts: AmountLayouts) -> bool:
    skeletons = layouts.skeletons.values()
    return len(skeletons) <= FEW_SKELETONS and all(len(own.factors) == 1 for own in skeletons)


def _is_same(ours: Fraction | None, theirs: int | Decimal | None) -> bool:
    if ours is None or theirs is None:
        return ours is None and theirs is None
    return abs(ours - Fraction(theirs)) <= abs(ours) / 10**20


def _numerals(texts: Sequence[str]) -> Iterator[Numerals]:
    """The plainest first."""
    joined = "\n".join(texts)
    others = "".join(m for m in GROUP_MARKS if re.search(rf"\d{m}\d{{3}}(?!\d)", joined))
    exponent = r"(?:[eE][-+]?\d+)?" * bool(re.search(r"\d[eE][-+]?\d", joined))
    in_group = r"\d{2,3}" if re.search(r"\d,\d\d,\d", joined) else r"\d{3}"
    for groups in dict.fromkeys(("", others)):
        for mark, group in (".,", ",."):
            point = one_of(mark)
            regex = rf"\d+(?:{one_of(group + groups)}{in_group})*(?:{point}\d+)?"
            if re.search(rf"(?<![\w.,]){point}\d", joined):
                regex = rf"(?:{regex}|{point}\d+)"
            yield Numerals(regex + exponent, groups, mark)
        regex = rf"\d+(?:{one_of('.,' + groups)}\d{{3}})*(?:[.,]\d+)?"
        for has_comma in (r",\d\d?$", r",\d\d?$|^[1-9]\d?\d?(?:\.\d{3})+$"):
            yield Numerals(regex, groups, "", has_comma)


def _idle(texts: Sequence[str], read: Read) -> Iterator[str]:
    """Regexes for what may change no amount, each dropping more than the one before."""
    signs = f"[ {CURRENCY_SIGNS}]" if set(CURRENCY_SIGNS) & set("".join(texts)) else " "
    holders: dict[str, list[str]] = {}
    for text in texts:
        for word in re.findall("[a-z]+", text.lower()):
            holders.setdefault(word, []).append(text)

    def is_idle(word: str) -> bool:
        alone = f"(?<![a-z]){word}(?![a-z])"
        return all(read(re.sub(alone, "", t, flags=FLAGS)) == read(t) for t in holders[word])

    words = sorted(filter(is_idle, holders), key=lambda word: (-len(word), word))
    words = [word for word in words if not any(word in w for w in holders if w not in words)]
    if 0 < len(words) <= MOST_IDLE_WORDS:
        yield "|".join([signs, *words])
    yield signs
    yield "[^#()-]"


def _by_skeleton(texts: Sequence[str], read: Read, numerals: Numerals, idle: str) -> AmountLayouts:
    layouts = AmountLayouts(numerals, idle, {})
    for text in texts:
        skeleton = layouts.skeleton(text)
        if skeleton not in layouts.skeletons and (linear := _linear(text, read, numerals)):
            layouts.skeletons[skeleton] = linear
    for text in USUAL if "#" in layouts.skeletons else ():
        if linear := _linear(text, read, numerals):
            layouts.skeletons.setdefault(layouts.skeleton(text), linear)
    return layouts


def _linear(text: str, read: Read, numerals: Numerals) -> Linear | None:
    """Its numerals are all set to 10, and then each in turn to 11."""
    gaps = re.split(numerals.regex, text, flags=FLAGS)
    count = len(gaps) - 1
    if read(text) is None or count > MOST_NUMERALS:
        return None
    values = []
    for raised in range(-1, count):
        numbers = [str(10 + (place == raised)) for place in range(count)]
        if (value := read("".join(map(str.__add__, gaps, [*numbers, ""])))) is None:
            return None
        values.append(Fraction(value))
    base, *others = values
    factors = tuple((other - base).limit_denominator(LARGEST_DENOMINATOR) for other in others)
    return Linear(factors, (base - 10 * sum(factors)).limit_denominator(LARGEST_DENOMINATOR))
