"""Fractions, money and rates. The regexes are those of the operators."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP
from math import gcd

from synth.export.sql.conversions import MismatchError
from synth.export.sql.dialects.base import Sql, cases, integer, when
from synth.export.sql.forms.arithmetic import divide
from synth.export.sql.forms.case import lower_but_for_sigma
from synth.export.sql.forms.declaration import form
from synth.export.sql.forms.digits import luhn_sum, weighted_digits_from_right
from synth.export.sql.operands import Fixed, Kind, Number, Text, Value
from synth.operators.check_digits import SCHEMES
from synth.operators.numerals import degrees, fractions, money

LARGEST_DENOMINATOR = 1000


def rewritten(sql: Sql, text: str, rewrites: fractions.Rewrites) -> str:
    for regex, replacement in rewrites:
        text = sql.substitute(text, regex, replacement)
    return sql.let(text, "plain")


def texts(sql: Sql, text: str, regex: str, count: int) -> list[str]:
    """The regex's groups, where an empty one is empty text."""
    return [sql.let(f"coalesce({group}, '')", "part") for group in sql.groups(text, regex, count)]


def looked_up(sql: Sql, key: str, table: Mapping[str, str], otherwise: str | None = None) -> str:
    """The expression that a table lists for a text."""
    keys: dict[str, list[str]] = {}
    for text, value in table.items():
        keys.setdefault(value, []).append(sql.literal(text))
    key = sql.let(key, "key")
    return sql.let(cases(((f"{key} IN ({', '.join(k)})", v) for v, k in keys.items()), otherwise))


def one_of(name: str, names: Iterable[str]) -> str:
    if name not in names:
        raise MismatchError(repr(name))
    return name


def signed(sql: Sql, size: str, is_negative: str) -> str:
    size = sql.let(size, "size")
    return sql.let(when(is_negative, f"-{size}", size), "signed")


def settled(sql: Sql, number: str) -> Value:
    nearest = sql.let(sql.decimals.significant(number, fractions.SETTLING.prec, ROUND_HALF_EVEN))
    places = f"length(split_part({sql.decimals.text(nearest)}, '.', 2))"
    return Value(Kind.NUMBER, nearest, f"(-{sql.let(places, 'places')})")


def _plain_digits(sql: Sql, digits: str, layouts: Iterable[tuple[str, str]]) -> str:
    plain = cases(
        (sql.search(digits, regex), sql.substitute(digits, f"[{groups}]", ""))
        for regex, groups in layouts
    )
    is_short = f"length({digits}) <= {fractions.LONGEST_QUANTITY}"
    return sql.let(when(is_short, f"replace({plain}, ',', '.')"), "digits")


def quantity_value(sql: Sql, digits: str) -> str:
    decimals = sql.decimals
    short = sql.let(when(f"length({digits}) <= {fractions.LONGEST_QUANTITY}", digits), "digits")
    whole, top, bottom = sql.groups(short, fractions.MIXED_NUMBER, 3)
    plain = _plain_digits(sql, short, fractions.USUAL_LAYOUTS)
    fraction = divide(sql, decimals.from_text(top), decimals.from_text(bottom))
    whole = decimals.from_text(f"coalesce({whole}, '0')")
    return sql.let(f"coalesce({decimals.from_text(plain)}, {whole} + {fraction})", "quantity")


@form()
def parse_fraction(sql: Sql, text: Text) -> Value:
    plain = rewritten(sql, text, fractions.FRACTION_SPELLINGS + fractions.BEFORE_QUANTITY)
    sign, digits, rest = texts(sql, plain, fractions.FIRST_QUANTITY, 3)
    size = when(f"NOT {sql.search(rest, '^/[0-9]')}", quantity_value(sql, digits))
    return settled(sql, signed(sql, size, f"{sign} <> ''"))


@form()
def format_fraction(sql: Sql, number: Number, denominator: Fixed[int]) -> Text:
    if not 0 < denominator <= LARGEST_DENOMINATOR:
        raise MismatchError(f"the denominator {denominator}")
    decimals, size = sql.decimals, sql.decimals.literal(denominator)
    count = sql.let(decimals.rounded(decimals.product(number, size), 0, ROUND_HALF_UP), "count")
    whole, rest = map(decimals.text, decimals.division(decimals.absolute(count), size))
    commons = {n: gcd(n, denominator) for n in range(1, denominator)}
    lowest = {str(n): f"' {n // common}/{denominator // common}'" for n, common in commons.items()}
    both = f"{whole} || {looked_up(sql, rest, lowest | {'0': sql.literal('')})}"
    sign = when(f"{count} < 0", "'-'", "''")
    return f"{sign} || {sql.substitute(both, '^0 ', '')}"


@form()
def parse_degrees(sql: Sql, text: Text) -> Value:
    decimals, line = sql.decimals, sql.let(f"replace({text}, chr(10), ' ')", "line")
    lead, whole, minutes, seconds, point = texts(sql, line, degrees.ANGLE, 5)
    total = decimals.from_text(f"nullif({whole}, '')")
    for part in (minutes, seconds):
        more = decimals.from_text(f"'0' || {part}")
        total = sql.let(f"{decimals.product(total, decimals.literal(60))} + {more}", "total")
    is_negative = f"{point} IN ('S', 'W') OR {sql.search(lead, degrees.NEGATIVE_LEAD)}"
    return settled(sql, divide(sql, signed(sql, total, is_negative), decimals.literal(3600)))


def _money_parts(sql: Sql, text: str) -> tuple[str, str, str, str]:
    """The text in its plain spelling; what leads up to its digits; those, or NULL; the rest."""
    plain = rewritten(sql, lower_but_for_sigma(sql, text), money.MONEY_SPELLINGS)
    lead, digits, rest = texts(sql, plain, money.MONEY_PARTS, 3)
    return plain, lead, sql.let(when(f"NOT {sql.search(rest, money.READ_IN_PART)}", digits)), rest


def _is_negative(sql: Sql, lead: str, rest: str) -> str:
    is_bracketed = f"{sql.search(lead, money.OPENING)} AND strpos({rest}, ')') > 0"
    has_minus = f"{sql.search(lead, money.MINUS_BEFORE)} OR {sql.search(rest, money.MINUS_AFTER)}"
    return f"{is_bracketed} OR {has_minus}"


@form()
def parse_money(sql: Sql, text: Text, negative: Fixed[str]) -> Value:
    plain, lead, digits, rest = _money_parts(sql, text)
    powers = {word: integer(power) for word, power in money.MONEY_POWERS.items()}
    power = looked_up(sql, sql.group(rest, money.SCALE_WORD), powers, "0")
    usual = _plain_digits(sql, digits, fractions.USUAL_LAYOUTS)
    grouped = _plain_digits(sql, digits, [fractions.POINT_GROUPS])
    has_point = f"{power} <> 0 OR {sql.search(plain, money.DECIMAL_POINT)}"
    number = sql.decimals.from_text(when(has_point, usual, f"coalesce({grouped}, {usual})"))
    word = money.NEGATIVE_WORDS[one_of(negative, money.NEGATIVE_WORDS)]
    tests = (sql.search(lead, word), sql.search(rest, word), _is_negative(sql, lead, rest))
    amount = signed(sql, sql.decimals.shifted(number, power), " OR ".join(tests))
    return settled(sql, when(sql.search(plain, money.NIL), sql.decimals.literal(0), amount))


@form()
def parse_rate(sql: Sql, text: Text, bare: Fixed[str]) -> Value:
    decimals, (_, lead, digits, rest) = sql.decimals, _money_parts(sql, text)
    size = decimals.from_text(_plain_digits(sql, digits, fractions.USUAL_LAYOUTS))
    is_percent = {"percent": "true", "either": f"{size} > {decimals.literal(1)}"}.get(bare, "false")
    marked = [(sql.search(rest, mark), integer(n)) for mark, n in money.RATE_POWERS.items()]
    power = sql.let(cases([*marked, (is_percent, "-2")], "0"), "power")
    return settled(sql, signed(sql, decimals.shifted(size, power), _is_negative(sql, lead, rest)))


@form()
def currency_code(sql: Sql, text: Text, dollar: Fixed[str]) -> Text:
    lower = sql.let(lower_but_for_sigma(sql, text), "lower")
    marked = ((sql.search(lower, mark), sql.literal(code)) for mark, code in money.marks(dollar))
    return f"coalesce({sql.group(text, money.code_pattern())}, {cases(marked)})"


@form()
def currency_sign(sql: Sql, code: Text) -> Text:
    return looked_up(sql, code, {key: sql.literal(s) for key, s in money.WRITTEN_SIGNS.items()})


@form()
def zero_if_blank(sql: Sql, text: Text) -> Text:
    return cases([(sql.search(text, "[0-9]"), text), (f"{text} IS NOT NULL", "'0'")])


@form()
def check_digit(sql: Sql, text: Text, scheme: Fixed[str]) -> Text:
    weights, marks = SCHEMES[one_of(scheme, SCHEMES)]
    total = luhn_sum(sql, text)
    if weights:
        total = sql.decimals.to_integer(weighted_digits_from_right(sql, text, weights), 10**15)
    return f"nullif(substr('{marks}', CAST(({total}) % {len(marks)} AS integer) + 1, 1), ' ')"
