"""DuckDB. Its regexes cannot look around, and its DECIMAL has too few digits."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from synth.export.sql.dialects.base import BEFORE_1970, REGEX_PART, ROW, Sql, when
from synth.export.sql.dialects.decimals import MOST_DIGITS, Decimals
from synth.export.sql.dialects.short_decimals import FixedPoint
from synth.export.sql.operands import Kind
from synth.export.steps import Scope

CLASSES = {
    r"\p{Lu}\p{Ll}\p{Lo}": r"\pL",
    r"\p{Lu}": r"\p{Lu}\p{Lt}",
    r"\p{Lo}": r"\p{Lo}\p{Lm}",
    r"\w": r"\pL\pN_",
}
LIMB = 18  # digits, so that the product of two fits a HUGEINT


class ScaledIntegers(Decimals):
    """A decimal is a BIGNUM of its value times 10^MOST_DIGITS.

    DuckDB only adds and compares those exactly, so the rest is done on their digits.
    """

    def __init__(self, sql: Sql) -> None:
        super().__init__(sql)
        self._sql = sql

    def _literal(self, whole: str, fraction: str) -> str:
        zeros = MOST_DIGITS - len(fraction)
        return self.let(f"CAST('{whole}{fraction}' || repeat('0', {zeros}) AS BIGNUM)", "constant")

    def from_text(self, text: str) -> str:
        text = self.let(text)
        parts = self._sql.groups(text, r"([\d]*)\.?([\d]*)(?:[eE]([-+]?\d+))?$", 3)
        whole, fraction = (f"coalesce({part}, '')" for part in parts[:2])
        places = f"{MOST_DIGITS} - length({fraction}) + coalesce(CAST({parts[2]} AS integer), 0)"
        sign = f"regexp_extract({text}, '^-')"
        return self.limited(self._scaled(sign, f"{whole} || {fraction}", places))

    def from_integer(self, integer: str) -> str:
        return f"CAST(CAST({integer} AS text) || repeat('0', {MOST_DIGITS}) AS BIGNUM)"

    def text(self, number: str) -> str:
        sign, digits = self._parts(number)
        digits = self.let(self._sql.padded(digits, MOST_DIGITS + 1), "digits")
        plain = f"left({digits}, -{MOST_DIGITS}) || '.' || right({digits}, {MOST_DIGITS})"
        return f"({sign} || rtrim(rtrim({plain}, '0'), '.'))"

    def magnitude(self, number: str) -> str:
        return f"(length({self._parts(number)[1]}) - {MOST_DIGITS + 1})"

    def shifted(self, number: str, places: str | int) -> str:
        return self._scaled(*self._parts(number), str(places))

    def truncated(self, number: str, places: str | int) -> str:
        sign, digits = self._parts(number)
        dropped = self.let(f"greatest({MOST_DIGITS} - {places}, 0)", "dropped")
        kept = f"left({digits}, greatest(length({digits}) - {dropped}, 0))"
        return f"CAST({sign} || '0' || {kept} || repeat('0', {dropped}) AS BIGNUM)"

    def product(self, left: str, right: str) -> str:
        """Long multiplication."""
        left, right = self.let(left), self.let(right)
        (a, a_zeros), (b, b_zeros) = self._trimmed(left), self._trimmed(right)
        term = f"CAST(CAST(a * b AS text) || repeat('0', {LIMB} * (i + j - 2)) AS BIGNUM)"
        row = f"list_transform({self._limbs(b)}, lambda b, j: {term})"
        total = f"list_sum(flatten(list_transform({self._limbs(a)}, lambda a, i: {row})))"
        places = f"{a_zeros} + {b_zeros} - {MOST_DIGITS}"
        return self.limited(self._scaled(self._sign(left, right), f"CAST({total} AS text)", places))

    def division(self, dividend: str, divisor: str) -> tuple[str, str]:
        """Long division. Its state is the quotient so far, a space, and the remainder."""
        sql, dividend, divisor = self._sql, self.let(dividend), self.let(divisor)
        sign, digits = self._parts(dividend)
        trimmed, zeros = self._trimmed(divisor)
        size = self.let(f"CAST({trimmed} AS BIGNUM)", "divisor")
        multiples = ", ".join(" + ".join([size] * times) for times in range(1, 10))
        multiples = self.let(f"[CAST(0 AS BIGNUM), {multiples}]", "multiples")

        def bring_down(state: str, digit: str) -> str:
            rest = self.let(f"CAST(split_part({state}, ' ', 2) || {digit} AS BIGNUM)", "rest")
            fits = self.let(f"len(list_filter({multiples}, lambda m: m <= {rest}))", "fits")
            left_over = f"CAST({rest} - {multiples}[{fits}] AS text)"
            return f"split_part({state}, ' ', 1) || ({fits} - 1) || ' ' || {left_over}"

        head = self.let(f"left({digits}, greatest(length({digits}) - {zeros}, 0))", "digits")
        state = sql.fold(sql.characters(when(f"{divisor} <> 0", head)), "'0 0'", bring_down)
        whole = f"{self._sign(dividend, divisor)} || split_part({state}, ' ', 1)"
        rest = f"{sign} || split_part({state}, ' ', 2) || substr({digits}, length({head}) + 1)"
        return (
            self.let(self.from_integer(whole), "whole"),
            self.let(f"CAST({rest} AS BIGNUM)", "rest"),
        )

    def limited(self, number: str) -> str:
        number = self.let(number)
        self.give_up(f"length({self._parts(number)[1]}) > {2 * MOST_DIGITS}")
        return number

    def _parts(self, number: str) -> tuple[str, str]:
        """The sign and the digits, as texts."""
        number = self.let(number)
        digits = self.let(f"ltrim(CAST({number} AS text), '-')", "digits")
        return when(f"{number} < 0", "'-'", "''"), digits

    def _sign(self, left: str, right: str) -> str:
        return when(f"({left} < 0) <> ({right} < 0)", "'-'", "''")

    def _trimmed(self, number: str) -> tuple[str, str]:
        """The digits without the zeros that end them, and how many those are."""
        digits = self._parts(number)[1]
        trimmed = self.let(f"'0' || rtrim({digits}, '0')", "digits")
        return trimmed, self.let(f"length({digits}) + 1 - length({trimmed})", "zeros")

    def _limbs(self, digits: str) -> str:
        """The lowest first."""
        backwards = f"regexp_extract_all(reverse({digits}), '.{{1,{LIMB}}}')"
        return self.let(
            f"list_transform({backwards}, lambda d: CAST(reverse(d) AS HUGEINT))", "limbs"
        )

    def _scaled(self, sign: str, digits: str, places: str) -> str:
        """The BIGNUM of these digits times a power of ten."""
        if places.isdigit():
            return f"CAST({sign} || {digits} || repeat('0', {places}) AS BIGNUM)"
        digits, places = self.let(digits, "digits"), self.let(places, "places")
        self.give_up(f"{places} < 0 AND rtrim(right({digits}, -{places}), '0') <> ''")
        longer = f"{digits} || repeat('0', {places})"
        moved = when(f"{places} < 0", f"left({digits}, {places})", longer)
        return f"CAST({sign} || '0' || {moved} AS BIGNUM)"


class DuckDb(Sql):
    name = "duckdb"
    types: ClassVar = {
        Kind.TEXT: "text",
        Kind.BOOL: "boolean",
        Kind.INT: "bigint",
        Kind.WHOLE: "BIGNUM",
        Kind.NUMBER: "BIGNUM",
        Kind.WORD: "UHUGEINT",
        Kind.TEXTS: "text[]",
        Kind.BYTES: "bigint[]",
        Kind.INTS: "bigint[]",
    }
    has_lookaround = False
    _collation = '"C"'
    _fence = ""
    _whole_row = f"{ROW}.*"

    time_codes: ClassVar = {
        "YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "DD": "%d",
        "D": "%-d", "dddd": "%A", "ddd": "%a", "HH": "%H", "H": "%-H", "hh": "%I", "h": "%-I",
        "mm": "%M", "m": "%-M", "ss": "%S", "s": "%-S", "A": "%p",
    }  # fmt: skip

    def __init__(self, *, is_short: bool = False) -> None:
        super().__init__()
        self.decimals = FixedPoint(self) if is_short else ScaledIntegers(self)

    def cast(self, value: str, kind: Kind) -> str:
        if isinstance(self.decimals, FixedPoint) and self.types[kind] == "BIGNUM":
            return (
                self.decimals.from_plain(value, 1, 0)
                if value == "NULL"
                else self.decimals.from_text(value)
            )
        return super().cast(value, kind)

    def groups(self, text: str, regex: str, count: int) -> list[str]:
        if count == 1:
            return [f"nullif(regexp_extract({text}, {self._regex(regex)}, 1), '')"]
        names = list("abcdefghi"[:count])
        found = self.let(f"regexp_extract({text}, {self._regex(regex)}, {names})", "found")
        return [f"nullif({found}['{name}'], '')" for name in names]

    def matches(self, text: str, regex: str) -> str:
        return f"regexp_extract_all({text}, {self._regex(regex)})"

    def first_match(self, text: str, regex: str) -> str:
        return f"nullif(regexp_extract({text}, {self._regex(regex)}), '')"

    def second_groups(self, text: str, regex: str) -> str:
        """Of every match in which that is not empty."""
        groups = f"regexp_extract_all({text}, {self._regex(regex)}, 2)"
        return f"list_filter({groups}, lambda found: found <> '')"

    def search(self, text: str, regex: str) -> str:
        return f"regexp_matches({text}, {self._regex(regex)})"

    def _regex(self, regex: str) -> str:
        return self.literal(
            "(?s)" * ("." in REGEX_PART.sub("", regex)) + self._spelled(regex, CLASSES, r"\x{%x}")
        )

    def _code_point(self, point: int) -> str:
        return rf"\x{{{point:x}}}"

    def _each(self, items: str, scope: Scope, result: str) -> str:
        body = self._with_steps(scope, result)
        return f"list_transform({items}, lambda {', '.join(scope.variables)}: {body})"

    def _fold(self, items: str, initial: str, scope: Scope, result: str) -> str:
        body = self._with_steps(scope, result)
        return f"list_reduce({items}, lambda {', '.join(scope.variables)}: {body}, {initial})"

    def _with_steps(self, scope: Scope, result: str) -> str:
        """Inside a lambda, a step is named by another lambda, over a list of one item."""
        layers, result = self.resolved(scope, result)
        for layer in reversed(layers):
            for name, expression in reversed(layer.items()):
                result = f"list_transform([{expression}], lambda {name}:\n      {result})[1]"
        return result

    def size(self, items: str) -> str:
        return f"len({items})"

    def present(self, items: str) -> str:
        return f"list_filter({items}, lambda item: item IS NOT NULL)"

    def sorted(self, items: str, kind: Kind) -> str:
        return f"list_sort({items}, 'ASC')"

    def total(self, integers: str) -> str:
        return f"CAST(list_sum([0] || {integers}) AS bigint)"

    def split(self, text: str, separator: str) -> str:
        return f"string_split({text}, {separator})"

    def parsed_day(self, text: str, *, is_named: bool) -> str:
        return f"try_strptime({text}, '%Y-%{'b' if is_named else 'm'}-%d')"

    def timestamp(self, at: str) -> str:
        return f"make_timestamp({at} - {BEFORE_1970})"

    def microseconds(self, timestamp: str) -> str:
        return f"epoch_us({timestamp}) + {BEFORE_1970}"

    def time_text(self, timestamp: str, parts: Sequence[tuple[str, str]]) -> str:
        codes = (self.time_codes[f] if f else plain.replace("%", "%%") for f, plain in parts)
        return f"strftime({timestamp}, '{''.join(codes)}')"

    def divided(self, dividend: str, divisor: str | int) -> str:
        return f"(({dividend}) // {divisor})"

    def xor(self, left: str, right: str) -> str:
        return f"xor({left}, {right})"

    def word_quotient(self, dividend: str, divisor: str | int) -> str:
        return self.divided(dividend, self.cast(str(divisor), Kind.WORD))

    def bitwise(self, combine: Callable[[str, str], str], left: str, right: str) -> str:
        return combine(left, right)

    def word_from_hex(self, digits: str) -> str:
        return self.cast(f"CAST('0x' || {digits} AS UBIGINT)", Kind.WORD)

    def word_to_hex(self, word: str) -> str:
        return f"lower(hex(CAST({word} AS UBIGINT)))"

    def word_from_bits(self, digits: str) -> str:
        return self.cast(f"CAST('0b' || {digits} AS UBIGINT)", Kind.WORD)

    def word_to_bits(self, word: str) -> str:
        return f"lpad(bin(CAST({word} AS UBIGINT)), 64, '0')"

    def utf8_hex(self, text: str) -> str:
        return f"hex(encode({text}))"
