"""Numbers spelled with letters: English words, Roman numerals and a spreadsheet's columns."""

import re
from functools import cache

from synth.operators.cues import cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import settled
from synth.operators.numerals.reading import parse_abbreviated
from synth.operators.numerals.writing import natural
from synth.operators.roles import Role

SMALL_NAMES = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
TENS_NAMES = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SCALE_NAMES = {"billion": 10**9, "million": 10**6, "thousand": 1000}
ORDINAL_ENDINGS = (  # the first that fits is the one
    ("one", "first"), ("two", "second"), ("three", "third"), ("five", "fifth"),
    ("eight", "eighth"), ("nine", "ninth"), ("twelve", "twelfth"), ("y", "ieth"), ("", "th"),
)  # fmt: skip
WORDS_END = 10**12

# A text's shape has a letter for each word: unit, teen, tens, hundred, dozen, a scale's initial…
BELOW_100 = "(?:tu?|e|u)"
BELOW_10000 = f"(?:{BELOW_100}?h{BELOW_100}?|{BELOW_100})"
THOUSANDS = f"(?:{BELOW_10000}?B)?(?:{BELOW_10000}?M)?(?:{BELOW_10000}?T)?"
NUMBER_SHAPE = f"^x*-?(?:z|{BELOW_100}?d|{THOUSANDS}{BELOW_10000}?)x*$"
OTHER_SHAPES = {
    "and": "", "a": "", "minus": "-", "negative": "-",
    **dict.fromkeys(("point", "half", "quarter", "quarters", "thirds", "trillion"), "?"),
}  # fmt: skip

ROMAN_DIGITS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
ROMAN_PAIRS = {
    "CM": "DCCCC",
    "CD": "CCCC",
    "XC": "LXXXX",
    "XL": "XXXX",
    "IX": "VIIII",
    "IV": "IIII",
}
ROMAN = "^M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})$"
MOST_LETTERS = 6

NUMBER_WORD = (
    rf"(?i)\b({'|'.join((*SMALL_NAMES, *TENS_NAMES))}|hundred|dozen|first|second|third|fif|nin)"
)
ROMAN_WORD = r"\b[MDCLXVI]+\b|\b[clxvi]+$"
AFTER_THE_WORDS = r"(?i)\d|dollar|pound|euro|rupee"  # as on a cheque


@operator(role=Role.READER, cues=cue(NUMBER_WORD))
def parse_words(text: str) -> Number | None:
    """The number in a text such as "two hundred and five", "third" or "2 million"."""
    if re.search("[0-9]", text):
        number = parse_abbreviated(text)
        return None if number is None else settled(number)
    known = number_words()
    words = [known.get(word, ("x", 0)) for word in re.findall("[a-z]+", text.lower())]
    shape = "".join(letter for letter, _ in words)
    if not re.search(NUMBER_SHAPE, shape) or not shape.strip("x-"):
        return None
    total = part = 0
    for _, value in words:
        if value >= 1000:
            total, part = total + max(part, 1) * value, 0
        else:
            part = part + value if value >= 0 else max(part, 1) * -value
    return -(total + part) if "-" in shape else total + part


@operator(
    role=Role.WRITER,
    cues=cue(NUMBER_WORD, "US", "UK", "ordinal"),
    witnesses=(lambda text: [parse_words(re.split(AFTER_THE_WORDS, text)[0])], None),
)
def to_words(number: Number, style: str) -> str | None:
    """A natural number in words. The style is "US", "UK" (with "and") or "ordinal"."""
    rest, words = natural(number), []
    if rest >= WORDS_END:
        return None
    for name, size in (*SCALE_NAMES.items(), ("", 1)):
        count, rest = divmod(rest, size)
        hundreds, small = divmod(count, 100)
        words += [SMALL_NAMES[hundreds], "hundred"] * bool(hundreds)
        has_and = style == "UK" and (hundreds or (words and size == 1))
        words += (["and"] * bool(has_and) + [below_hundred(small)]) * bool(small)
        words += [name] * bool(count and name)
    text = " ".join(words) or "zero"
    return _as_ordinal(text) if style == "ordinal" else text


@operator(role=Role.READER, cues=cue(ROMAN_WORD))
def parse_roman(text: str) -> int | None:
    """The last Roman numeral in the text. One in capitals counts before any other."""
    words = re.findall("[A-Za-z]+", text)
    numerals = [w for w in [*map(str.upper, words), *words] if re.search(ROMAN, w)]
    if not numerals:
        return None
    digits = numerals[-1]
    for pair, added in ROMAN_PAIRS.items():
        digits = digits.replace(pair, added)
    return sum(ROMAN_DIGITS[digit] for digit in digits)


@operator(role=Role.WRITER, cues=cue(ROMAN_WORD), witnesses=(lambda text: [parse_roman(text)],))
def to_roman(number: Number) -> str | None:
    """A number from 1 to 3999 as a Roman numeral."""
    rest, digits = natural(number), ""
    if not 0 < rest < 4000:
        return None
    for digit, size in ROMAN_DIGITS.items():
        digits, rest = digits + digit * (rest // size), rest % size
    for pair, added in ROMAN_PAIRS.items():
        digits = digits.replace(added, pair)
    return digits


@operator(role=Role.READER, cues=cue(r"\A\W?[A-Za-z]{1,3}\W?\d*$"))
def parse_letters(text: str) -> int | None:
    """The first word as a spreadsheet's column: A is 1, Z is 26 and AA is 27."""
    word = re.search("[A-Za-z]+", text)
    if not word or len(word[0]) > MOST_LETTERS:
        return None
    return sum((int(letter, 36) - 9) * 26**n for n, letter in enumerate(reversed(word[0])))


@operator(role=Role.WRITER, cues=cue(r"\A[A-Za-z]{1,3}\d*$"))
def to_letters(number: Number) -> str | None:
    """A number from 1 as a spreadsheet's column: 27 is AA."""
    rest, letters = natural(number), ""
    while rest:
        rest, place = divmod(rest - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters if 0 < len(letters) <= MOST_LETTERS else None


def below_hundred(number: int) -> str:
    if number < len(SMALL_NAMES):
        return SMALL_NAMES[number]
    tens, ones = divmod(number, 10)
    return TENS_NAMES[tens - 2] + f"-{SMALL_NAMES[ones]}" * bool(ones)


@cache
def number_words() -> dict[str, tuple[str, int]]:
    """Each word's letter in a shape, and its value. That of a word which multiplies is negated."""
    words = {name: ("zue"[(n > 0) + (n > 9)], n) for n, name in enumerate(SMALL_NAMES)}
    words |= {name: ("t", 10 * n) for n, name in enumerate(TENS_NAMES, start=2)}
    words |= {name: (name[0].upper(), size) for name, size in SCALE_NAMES.items()}
    words |= {"hundred": ("h", -100)}
    words |= {_as_ordinal(name): meaning for name, meaning in words.items()}
    return words | {"dozen": ("d", -12)} | {w: (letter, 0) for w, letter in OTHER_SHAPES.items()}


def _as_ordinal(words: str) -> str:
    ending, ordinal = next(pair for pair in ORDINAL_ENDINGS if words.endswith(pair[0]))
    return words.removesuffix(ending) + ordinal
