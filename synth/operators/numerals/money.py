"""Sums of money with their signs and currencies, percentages, and blanks that mean zero."""

import re

from synth.operators.arithmetic import EXACT, negate
from synth.operators.cues import Options, cue
from synth.operators.declaration import Number, operator
from synth.operators.numerals.fractions import (
    POINT_GROUPS,
    SPACING,
    USUAL_LAYOUTS,
    digits_value,
    rewritten,
    settled,
)
from synth.operators.numerals.reading import MAGNITUDES
from synth.operators.roles import Role

SIGNS = "$€£¥₹₩₽₺₪₫₱฿₦₴"
MONEY_SPELLINGS = (
    ("[−–—]", "-"),
    ("’", "'"),
    *SPACING,
    (f"^[^{SIGNS}]*[0-9]([^-0-9{SIGNS}][^0-9{SIGNS}]*[{SIGNS}]-?[0-9])", r"\1"),  # other numbers
    (r"([a-z])\.", r"\1 "),
    (r"([0-9])[.,]-+", r"\1"),  # no cents, as in 45.-
)
MONEY_PARTS = r"^((?:[^0-9]*[^0-9.])?)(\.?[0-9]+(?:[.,'][0-9]+| [0-9]{3})*)(.*)$"
READ_IN_PART = "^(?:[0-9]|e[-+]?[0-9]|[-/:][0-9])"
NIL = f"^[{SIGNS}]? ?-+$"  # how accounts write zero
DECIMAL_POINT = r"(?:^|[^r])\$|£|usd|gbp"  # with these, 1.259 is no thousand
MINUS_BEFORE = f"^(?:[a-z]{{3}} ?|[{SIGNS}] ?)?-|(?:^|[^a-z])-(?:[a-z]{{0,3}} ?[{SIGNS}]? ?)$"
MINUS_AFTER = f"^ ?(?:[a-z]{{3}}|[{SIGNS}])? ?-(?: ?[a-z]{{3}}| ?[{SIGNS}])?$"
OPENING = f"^(?:[a-z]{{3}}|[{SIGNS}])? ?\\([^)]*$"
NEGATIVE_WORDS = {
    "CR": "(?:^|[^a-z])(?:cr|credit)(?:[^a-z]|$)|^ ?c$",
    "DR": "(?:^|[^a-z])(?:dr|db|debit)(?:[^a-z]|$)|^ ?d$",
}
SCALE_WORD = "^ ?([a-z¢]+)"
MONEY_POWERS = {
    **MAGNITUDES, "mio": 6, "mln": 6, "mrd": 9, "bln": 9, "lakh": 5, "lakhs": 5, "crore": 7,
    "crores": 7, "¢": -2, "cent": -2, "cents": -2, "p": -2, "pence": -2,
}  # fmt: skip

ODD_MONEY = (  # a decimal comma, a sign away from its digits, a nil, a word that scales
    r"\d,\d\d?(?!\d)|\d\.\d{3}\b|^[^0-9\n]{0,4}[-−–—(]|[-−–—)] ?$"
    rf"|\d ?(?:{'|'.join(MONEY_POWERS)})(?![a-z])"
)

CURRENCY_CODES = (
    "USD EUR GBP JPY CHF CAD AUD NZD CNY INR HKD SGD SEK NOK DKK PLN CZK HUF RON BGN RUB TRY "
    "UAH ILS AED SAR QAR KWD EGP ZAR NGN KES BRL MXN ARS CLP COP PEN KRW TWD THB VND IDR MYR "
    "PHP PKR ISK"
)
CURRENCY_MARKS = {  # in lower case; the first that a text holds decides
    "USD": r"us ?\$|us dollar", "CAD": r"ca? ?\$|can\$|canadian",
    "AUD": r"au? ?\$|australian", "NZD": r"nz ?\$", "HKD": r"hk ?\$", "SGD": r"sg?\$",
    "BRL": r"r\$", "MXN": r"me?x\$", "TWD": r"nt\$", "CNY": "cn¥|rmb|yuan",
    "EUR": "euro", "GBP": "pound|sterling", "JPY": "yen", "INR": r"rs[. 0-9]|rupee",
    "CHF": r"s?fr\.|franc", "PLN": "zł", "CZK": "kč",
}  # fmt: skip
CURRENCY_SIGNS = {
    "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "RUB": "₽", "TRY": "₺",
    "ILS": "₪", "VND": "₫", "PHP": "₱", "THB": "฿", "NGN": "₦", "UAH": "₴", "CNY": "元",
}  # fmt: skip
WRITTEN_SIGNS = {
    **CURRENCY_SIGNS, "USD": "$", "CAD": "C$", "AUD": "A$", "NZD": "NZ$", "HKD": "HK$",
    "SGD": "S$", "BRL": "R$", "MXN": "MX$", "TWD": "NT$", "CNY": "¥", "PLN": "zł", "CZK": "Kč",
}  # fmt: skip

NAMES_A_CURRENCY = f"[{SIGNS}元]|[A-Z]{{3}}|(?i:euro|dollar|pound|yen|rupee|franc|usd|eur|gbp)"

RATE_POWERS = {  # by what follows the number
    "^ ?(?:%|pct|per ?cent|pc$)": -2,
    "^ ?(?:‰|per ?mil)": -3,
    "^ ?(?:bps?$|bps? |basis)": -4,
}


def _signs_shown(cells: str) -> list[Options]:
    """Where the cells hold more than a plain reading would see."""
    text = cells.lower()
    marked = [name for name, word in NEGATIVE_WORDS.items() if re.search(word, text, re.M)]
    marked += ["CR", "DR"] * bool(re.search(r"\d ?[cd]$", text, re.M))
    is_odd = re.search(ODD_MONEY, text, re.M)
    return [(name,) for name in dict.fromkeys(marked or ["CR"] * bool(is_odd))]


@operator(role=(Role.READER, Role.QUANTITY), cues=_signs_shown)
def parse_money(text: str, negative: str) -> Number | None:
    """A sum such as $1,234.50, 1.234,50 €, (5), 5- or £2.5m. "CR" or "DR" marks a negative one."""
    text = rewritten(text.lower(), MONEY_SPELLINGS)
    if re.search(NIL, text):
        return 0
    lead, digits, rest = _parts(text)
    layouts = USUAL_LAYOUTS if re.search(DECIMAL_POINT, text) else (POINT_GROUPS, *USUAL_LAYOUTS)
    word = re.search(SCALE_WORD, rest)
    power = MONEY_POWERS.get(word[1], 0) if word else 0
    size = EXACT.scaleb(digits_value(digits, USUAL_LAYOUTS if power else layouts), power)
    is_marked = any(re.search(NEGATIVE_WORDS[negative], side) for side in (lead, rest))
    return settled(negate(size) if is_marked or _is_negative(lead, rest) else size)


@operator(
    role=(Role.READER, Role.QUANTITY),
    cues=cue(r"(?i)\d ?(%|‰|pct|per ?cent|bp|basis)", "percent", "fraction", "either"),
)
def parse_rate(text: str, bare: str) -> Number:
    """A share, from 15%, 1.5‰ or 25 bps. A bare number is a "fraction", a "percent" or "either".

    Where it may be either, a number above 1 is a percentage.
    """
    lead, digits, rest = _parts(rewritten(text.lower(), MONEY_SPELLINGS))
    size = digits_value(digits, USUAL_LAYOUTS)
    is_percent = bare == "percent" or (bare == "either" and size > 1)
    powers = (power for mark, power in RATE_POWERS.items() if re.search(mark, rest))
    size = EXACT.scaleb(size, next(powers, -2 * is_percent))
    return settled(negate(size) if _is_negative(lead, rest) else size)


@operator(role=Role.READER, cues=cue(NAMES_A_CURRENCY, "USD", "CAD", "AUD", "NZD"))
def currency_code(text: str, dollar: str) -> str | None:
    """The ISO code of the currency that a text names. A plain $ is the given one."""
    if code := re.search(code_pattern(), text):
        return code[1]
    return next((code for mark, code in marks(dollar) if re.search(mark, text.lower())), None)


@operator(role=Role.READER, cues=cue(r"\A[A-Z]{3}$"))
def currency_sign(code: str) -> str | None:
    """The sign of the currency with this ISO code: € for EUR, C$ for CAD."""
    return WRITTEN_SIGNS.get(code)


@operator()
def zero_if_blank(text: str) -> str:
    """The text, or "0" where it has no digit, as with a blank, a dash or n/a."""
    return text if re.search("[0-9]", text) else "0"


def code_pattern() -> str:
    return f"(?:^|[^A-Za-z])({CURRENCY_CODES.replace(' ', '|')})(?:[^A-Za-z]|$)"


def marks(dollar: str) -> list[tuple[str, str]]:
    """Regexes for text in lower case, each with its currency, in the order that they count."""
    return [
        *((f"(?:^|[^a-z])(?:{mark})", code) for code, mark in CURRENCY_MARKS.items()),
        *((sign, code) for code, sign in CURRENCY_SIGNS.items()),
        (r"\$|dollar", dollar),
        *((f"(?:^|[^a-z]){code.lower()}(?:[^a-z]|$)", code) for code in CURRENCY_CODES.split()),
    ]


def _parts(text: str) -> tuple[str, str, str]:
    match = re.search(MONEY_PARTS, text)
    if not match or re.search(READ_IN_PART, match[3]):
        raise ValueError("not one number")
    return match[1], match[2], match[3]


def _is_negative(lead: str, rest: str) -> bool:
    is_bracketed = re.search(OPENING, lead) and ")" in rest
    return bool(is_bracketed or re.search(MINUS_BEFORE, lead) or re.search(MINUS_AFTER, rest))
