"""PostgreSQL. Its ICU collation knows Unicode's letters and cases, whatever the locale."""

import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP
from functools import cache
from itertools import groupby
from typing import ClassVar

from synth.export.sql.dialects.base import BEFORE_1970, ROW, Sql, named, when
from synth.export.sql.dialects.decimals import MOST_DIGITS, Decimals
from synth.export.sql.dialects.short_decimals import Short
from synth.export.sql.operands import InexactError, Kind
from synth.export.steps import Scope

UNICODE = 'COLLATE "und-x-icu"'
CLASSES = {
    r"\p{Lu}\p{Ll}\p{Lo}": "[:alpha:]",
    r"\p{Lu}": r"[:upper:]\p{Lt}",
    r"\p{Ll}": "[:lower:]",
    r"\p{Nd}": "[:digit:]",
    r"\w": r"[:alnum:]_\p{No}",
}
# The classes that ICU's regexes lack are spelled out, once in a query.
SPELLED_OUT = {
    r"\p{M}": ("marks", ("Mn", "Mc", "Me")),
    r"\p{Lt}": ("title_case", ("Lt",)),
    r"\p{No}": ("numerals", ("Nl", "No")),
}
# Or else only their usual members are, with ranges that hold all the others.
USUAL_MEMBERS = {
    r"\p{M}": (
        r"\u0300-\u036f",
        "\u0483-\u1dff\u20d0-\u20f0\u2cef-\u2dff\u302a-\u302f\u3099\u309a\ua66f-\uabed\ufb1e-\ufe2f"
        "\U000101fd-\U0001e94a\U000e0100-\U000e01ef",
    ),
    r"\p{Lt}": ("", "\u01c5-\u01f2\u1f88-\u1ffc"),
}


class Numerics(Decimals):
    def _literal(self, whole: str, fraction: str) -> str:
        digits = f"{whole}.{fraction or 0}"  # without a point it would be an integer
        return f"({digits})" if digits.startswith("-") else digits

    def from_text(self, text: str) -> str:
        return self.limited(f"CAST({text} AS numeric)")

    def from_integer(self, integer: str) -> str:
        return f"CAST({integer} AS numeric)"

    def text(self, number: str) -> str:
        return f"CAST(trim_scale({number}) AS text)"

    def fixed(self, number: str, places: int) -> str | None:
        return f"CAST(round({number}, {places}) AS text)"

    def magnitude(self, number: str) -> str:
        number = self.let(number)
        digits = f"ltrim(replace(CAST({number} AS text), '.', ''), '-0')"
        return f"(length({digits}) - scale({number}) - 1)"

    def shifted(self, number: str, places: str | int) -> str:
        return f"(({number}) * CAST('1e' || ({places}) AS numeric))"

    def truncated(self, number: str, places: str | int) -> str:
        return f"trunc({number}, {places})"

    def product(self, left: str, right: str) -> str:
        return self.limited(f"({left}) * ({right})")

    def division(self, dividend: str, divisor: str) -> tuple[str, str]:
        both = f"{self.let(dividend)}, nullif({self.let(divisor)}, 0)"
        return self.let(f"div({both})", "whole"), self.let(f"mod({both})", "rest")

    def absolute(self, number: str) -> str:
        return self.let(f"abs({number})", "absolute")

    def rounded(self, number: str, places: str | int, mode: str) -> str:
        if mode == ROUND_HALF_UP and isinstance(places, int) and abs(places) < MOST_DIGITS:
            return f"round({number}, {places})"
        return super().rounded(number, places, mode)

    def limited(self, number: str) -> str:
        number = self.let(number)
        beyond = f"abs({number}) >= 1e{MOST_DIGITS} OR min_scale({number}) > {MOST_DIGITS}"
        self.give_up(beyond)
        # Later steps must not see it, or it could grow until it overflows.
        return self.let(when(f"NOT {self.let(beyond)}", f"trim_scale({number})"))


class ShortNumerics(Short, Numerics):
    def _with_places(self, number: str, places: int) -> str:
        return self.let(number, "rounded")

    def from_plain(self, text: str, digits: int, places: int) -> str:
        return self.let(f"CAST({text} AS numeric)", "number")

    def from_text(self, text: str) -> str:
        raise InexactError("a number of any length")

    def product(self, left: str, right: str) -> str:
        return self.let(f"{self.let(left)} * {self.let(right)}", "product")


class Postgres(Sql):
    name = "postgres"
    types: ClassVar = {
        Kind.TEXT: "text",
        Kind.BOOL: "boolean",
        Kind.INT: "integer",
        Kind.WHOLE: "numeric",
        Kind.NUMBER: "numeric",
        Kind.WORD: "numeric",
        Kind.TEXTS: "text[]",
        Kind.BYTES: "integer[]",
        Kind.INTS: "integer[]",
    }
    has_lookaround = True
    _collation = '"default"'
    _fence = " OFFSET 0"
    _whole_row = f"({ROW}).*"

    time_codes: ClassVar = {
        "YYYY": "YYYY", "YY": "YY", "MMMM": "FMMonth", "MMM": "Mon", "MM": "MM", "M": "FMMM",
        "DD": "DD", "D": "FMDD", "dddd": "FMDay", "ddd": "Dy", "HH": "HH24", "H": "FMHH24",
        "hh": "HH12", "h": "FMHH12", "mm": "MI", "m": "FMMI", "ss": "SS", "s": "FMSS", "A": "AM",
        "a": "am",
    }  # fmt: skip

    def __init__(self, *, is_short: bool = False) -> None:
        super().__init__()
        self.decimals = ShortNumerics(self) if is_short else Numerics(self)

    def _quoted(self, text: str) -> str:
        """A backslash means the same in E'…' whatever `standard_conforming_strings` is."""
        return ("E" if "\\" in text else "") + super()._quoted(text.replace("\\", "\\\\"))

    def _character(self, character: str) -> str:
        if character == "\0":
            raise InexactError("a text with the character NUL")
        return super()._character(character)

    def groups(self, text: str, regex: str, count: int) -> list[str]:
        if count == 1:
            return [f"nullif(substring({text}, {self._regex(regex)}), '')"]
        found = self.let(f"regexp_match({text}, {self._regex(regex)})", "found")
        return [f"nullif({found}[{number}], '')" for number in range(1, count + 1)]

    def matches(self, text: str, regex: str) -> str:
        text = self.let(text)
        found = f"regexp_matches({text}, {self._regex(regex)}, 'g') WITH ORDINALITY AS _(m, i)"
        listed = f"ARRAY(SELECT m[1] FROM {found} ORDER BY i)"
        return listed if text in self._cells else when(f"{text} IS NOT NULL", listed)

    def first_match(self, text: str, regex: str) -> str:
        return f"substring({text}, {self._regex(regex)})"

    def search(self, text: str, regex: str) -> str:
        return f"({text} ~ {self._regex(regex)})"

    def _regex(self, regex: str) -> str:
        spelled = self._spelled(regex, CLASSES, r"\u%04x")
        for name, (usual, rare) in USUAL_MEMBERS.items():
            spelled = (
                spelled.replace(name, usual) if name in spelled and self.avoids(rare) else spelled
            )
        parts = re.split(f"({'|'.join(map(re.escape, SPELLED_OUT))})", spelled)
        if len(parts) == 1:
            return self.literal(spelled) + f" {UNICODE}" * ("[:" in spelled)
        joined = " || ".join(
            self._members(p) if p in SPELLED_OUT else self.literal(p) for p in parts
        )
        return f"{self.let(joined, 'pattern')} {UNICODE}"

    def _code_point(self, point: int) -> str:
        return _escape(point)

    def _members(self, unicode_class: str) -> str:
        name, categories = SPELLED_OUT[unicode_class]
        return self.let(f"E'{_ranges(categories)}'", name)

    def _each(self, items: str, scope: Scope, result: str) -> str:
        item, position = scope.variables
        source = (
            f"(SELECT item, CAST(i AS integer) FROM unnest({items}) WITH ORDINALITY _(item, i))"
        )
        laterals, result = self._laterals(scope, result)
        rows = f"{source} AS _({item}, {position}){laterals}"
        return when(
            f"{items} IS NOT NULL", f"ARRAY(SELECT {result} FROM {rows} ORDER BY {position})"
        )

    def _fold(self, items: str, initial: str, scope: Scope, result: str) -> str:
        state, item = scope.variables
        laterals, result = self._laterals(scope, result)
        rows = f"fold, LATERAL (SELECT {items}[done + 1]) AS _({item}){laterals}"
        step = f"SELECT done + 1, {result} FROM {rows} WHERE done < cardinality({items})"
        states = f"WITH RECURSIVE fold(done, {state}) AS (SELECT 0, {initial} UNION ALL {step})"
        return f"({states} SELECT {state} FROM fold WHERE done = cardinality({items}))"

    def _laterals(self, scope: Scope, result: str) -> tuple[str, str]:
        """The joins that name the scope's steps, and the result in their terms."""
        layers, result = self.resolved(scope, result)
        joins = (
            f",\n      LATERAL (SELECT {', '.join(named(layer))}{self._fence}) AS _{number}"
            for number, layer in enumerate(layers, start=1)
        )
        return "".join(joins), result

    def from_end(self, items: str, nth: int) -> str:
        return f"{items}[cardinality({items}){f' - {-1 - nth}' * (nth < -1)}]"

    def size(self, items: str) -> str:
        return f"cardinality({items})"

    def present(self, items: str) -> str:
        return f"array_remove({items}, NULL)"

    def sorted(self, items: str, kind: Kind) -> str:
        order = 'item COLLATE "C"' if kind is Kind.TEXTS else "item"
        ordered = f"ARRAY(SELECT item FROM unnest({items}) AS item ORDER BY {order})"
        return when(f"{items} IS NOT NULL", ordered)

    def total(self, integers: str) -> str:
        integers = self.let(integers)
        total = f"(SELECT CAST(coalesce(sum(item), 0) AS bigint) FROM unnest({integers}) AS item)"
        return when(f"{integers} IS NOT NULL", total)

    def split(self, text: str, separator: str) -> str:
        return when(f"{text} = ''", "ARRAY['']", f"string_to_array({text}, {separator})")

    def parsed_day(self, text: str, *, is_named: bool) -> str:
        """Only a JSON path can read a date without raising an error on a bad one."""
        path = f"""'$.datetime("YYYY-{"Mon" if is_named else "MM"}-DD")'"""
        found = f"jsonb_path_query_first(to_jsonb({text}), {path}, silent => true)"
        return f"CAST({found} #>> '{{}}' AS timestamp)"

    def timestamp(self, at: str) -> str:
        day = 86400 * 10**6
        since = f"make_interval(days => CAST({at} / {day} AS integer), secs => {at} % {day} / 1e6)"
        return f"TIMESTAMP '0001-01-01' + {since}"

    def microseconds(self, timestamp: str) -> str:
        return f"CAST(extract(epoch FROM {timestamp}) AS bigint) * 1000000 + {BEFORE_1970}"

    def time_text(self, timestamp: str, parts: Sequence[tuple[str, str]]) -> str:
        """Quotes also keep two codes from reading as a third."""
        layout = ""
        for (field, plain), (before, _) in zip(parts, [("", ""), *parts], strict=False):
            if field:
                layout += '""' * bool(before) + self.time_codes[field]
            else:
                is_bare = plain in (" ", "-", "/", ":", ".") or (plain == "," and "Y" not in before)
                layout += plain if is_bare else f'"{plain}"'
        return f"to_char({timestamp}, '{layout}')"

    def divided(self, dividend: str, divisor: str | int) -> str:
        return f"(({dividend}) / {divisor})"

    def xor(self, left: str, right: str) -> str:
        return f"(({left}) # ({right}))"

    def word_quotient(self, dividend: str, divisor: str | int) -> str:
        return f"div({dividend}, {divisor})"

    def bitwise(self, combine: Callable[[str, str], str], left: str, right: str) -> str:
        return _unsigned(combine(_signed(left), _signed(right)))

    def word_from_hex(self, digits: str) -> str:
        return _unsigned(f"CAST(CAST('x' || lpad({digits}, 16, '0') AS bit(64)) AS bigint)")

    def word_to_hex(self, word: str) -> str:
        return f"to_hex({_signed(word)})"

    def word_from_bits(self, digits: str) -> str:
        return _unsigned(f"CAST(CAST(lpad({digits}, 64, '0') AS bit(64)) AS bigint)")

    def word_to_bits(self, word: str) -> str:
        return f"CAST(CAST({_signed(word)} AS bit(64)) AS text)"

    def utf8_hex(self, text: str) -> str:
        return f"encode(convert_to({text}, 'UTF8'), 'hex')"


def _signed(word: str) -> str:
    """The bigint with the same 64 bits."""
    return f"CAST(({word} + {2**63}) % {2**64} - {2**63} AS bigint)"


def _unsigned(bigint: str) -> str:
    return f"((({bigint}) + {2**64}) % {2**64})"


@cache
def _ranges(categories: tuple[str, ...]) -> str:
    """The characters of these categories, as the inside of a set in an E'…' string."""
    points = (p for p in range(sys.maxunicode) if unicodedata.category(chr(p)) in categories)
    runs = ([p for _, p in run] for _, run in groupby(enumerate(points), lambda x: x[1] - x[0]))
    return "".join("-".join(map(_escape, sorted({run[0], run[-1]}))) for run in runs)


def _escape(point: int) -> str:
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"
