"""Number formats (ECMA-376, 18.8.30 and 18.8.31): what kind of value one shows, and how."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import Enum, auto
from functools import lru_cache

_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"  # stand for formats that differ by country
BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    9: "0%",
    10: "0.00%",
    22: f"{_DATE} {_TIME}",
    46: "[h]:mm:ss",
    49: "@",
    # Those from 27 on are Chinese, Japanese, Korean and Thai.
    **dict.fromkeys(
        [14, 15, 16, 17, *range(27, 32), 36, *range(50, 59), 71, 72, 73, 74, 81], _DATE
    ),
    **dict.fromkeys([18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 75, 76, 78, 80], _TIME),
    77: f"{_DATE} {_TIME}",
    79: "[h]:mm:ss",
}

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:General)|.', re.S)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PLACES = {"0": "0", "#": "", "?": " "}  # what each shows where the number has no digit
_LONGEST_CODE = 255
_EXACT = Context(prec=2000, rounding=ROUND_HALF_UP)


class Kind(Enum):
    NUMBER = auto()
    PADDED = auto()  # a whole number with leading zeros, such as a ZIP code
    DATE = auto()
    TIME = auto()
    MOMENT = auto()  # a date with its time
    DURATION = auto()


@lru_cache(maxsize=256)
def kind_of(code: str) -> Kind:
    first = _sections(code)[0]
    if any(re.fullmatch(r"\[(h+|m+|s+)\]", token, re.I) for token in first):
        return Kind.DURATION
    signs = "".join(token for token in first if len(token) == 1).lower()
    has_time = bool(re.search("[hs]", signs))
    if re.search("[yd]|g+e", signs) or ("m" in signs and not has_time):
        return Kind.MOMENT if has_time else Kind.DATE
    if has_time:
        return Kind.TIME
    return Kind.PADDED if padded_width(code) > 1 else Kind.NUMBER


@lru_cache(maxsize=256)
def padded_width(code: str) -> int:
    """The digits of a format that is nothing but zeros; otherwise 0."""
    tokens = [token for token in _sections(code)[0] if _literal(token).strip()]
    return len(tokens) if set(tokens) == {"0"} else 0


def adds_text(code: str) -> bool:
    """Whether `shown` can give the format, and it is more than a number: 15%, $5, 555-0100."""
    if kind_of(code) is not Kind.NUMBER or len(code) > _LONGEST_CODE:
        return False
    first = _sections(code)[0]
    is_plain = not {"e", "E", "/", "@", "general", "General"} & set(first)
    has_text = bool("".join(map(_literal, first)).strip("0#?,. "))
    return is_plain and has_text and any(token in _PLACES for token in first)


def shown(number: Decimal, code: str) -> str:
    """The number as a spreadsheet shows it in this format, less padding at either end."""
    tokens, is_signed = _section_for(number, _sections(code))
    point = tokens.index(".") if "." in tokens else len(tokens)
    signs = "".join(token for token in tokens if token in (*_PLACES, ",", "."))
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),+(?=\.|$)", signs)))  # each divides by 1,000
    scaled = number.copy_abs().scaleb(2 * tokens.count("%") - 3 * thousands, _EXACT)
    decimals = sum(token in _PLACES for token in tokens[point:])
    rounded = _EXACT.quantize(scaled, Decimal(1).scaleb(-decimals))
    whole, _, fraction = f"{rounded:f}".partition(".")
    is_grouped = bool(re.match(r"[^.]*[0#?],+[0#?]", signs))
    before = _before_point(whole.lstrip("0"), tokens[:point], is_grouped)
    after = _after_point(fraction.rstrip("0"), tokens[point:])
    return "-" * (is_signed and number < 0 < rounded) + (before + after).strip()


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_CODE]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(number: Decimal, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The section that applies, and whether a minus sign must be put before it."""
    sections = [section for section in sections[:3] if "@" not in section] or [["0"]]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, s)), None) for s in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS[test[1]](number, Decimal(test[2])):
                return section, True
    elif number < 0 and len(sections) > 1:
        return sections[1], False
    elif number == 0 and len(sections) > 2:
        return sections[2], False
    return sections[0], True


def _before_point(digits: str, tokens: list[str], is_grouped: bool) -> str:
    """Digits fill their places from the right, and the leftmost place takes all that remain."""
    places = [n for n, token in enumerate(tokens) if token in _PLACES]
    texts = ["" if token == "," else _literal(token) for token in tokens]
    for n in reversed(places):
        taken = digits if n == places[0] else digits[-1:]
        texts[n], digits = taken or _PLACES[tokens[n]], digits.removesuffix(taken)
    if is_grouped:
        span = slice(places[0], places[-1] + 1)
        texts[span] = [re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", "".join(texts[span]))]
    return "".join(texts)


def _after_point(digits: str, tokens: list[str]) -> str:
    remaining = iter(digits)
    return "".join(
        next(remaining, _PLACES[token]) if token in _PLACES else _literal(token)
        for token in tokens
        if token != ","
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, and after a dash its country
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return {'"': token[1:-1], "\\": token[1:], "_": " "}.get(token[0], "")
