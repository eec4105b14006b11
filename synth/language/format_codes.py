"""Prefix-free codes for date formats, such as "D MMM YYYY", and number formats, such as "0.00"."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, product

from synth.language.codes import Alphabet, BitReader, Code, StringCode, gamma, gamma_bits

_COMMON_FIELDS = "YYYY YY MMMM MMM MM M DD D dddd ddd HH H h mm ss A".split()  # noqa: SIM905
_USUAL_FIELDS = ["hh", "a", "Do", "Q", "m", "s"]
_RARE_FIELDS = "DDDD DDD dd E F GGGG WW W SSS SS S P p X".split()  # noqa: SIM905
DATE_LETTERS = (*_COMMON_FIELDS, *_USUAL_FIELDS, *_RARE_FIELDS)

# Each field is coded as one symbol. Surrogates serve, since no text holds them.
_SYMBOLS = {field: chr(0xD800 + index) for index, field in enumerate(DATE_LETTERS)}
_FIELDS = {symbol: field for field, symbol in _SYMBOLS.items()}


def _symbols(fields: Sequence[str]) -> str:
    return "".join(_SYMBOLS[field] for field in fields)


def _ascii_without(characters: str) -> str:
    return "".join(chr(point) for point in range(0x80) if chr(point) not in characters)


class DateFormatCode(Code):
    """A format as a string of fields and plain characters. It has one spelling for each."""

    def __init__(self) -> None:
        self._strings = StringCode(
            Alphabet("0", 4, _symbols(_COMMON_FIELDS)),
            Alphabet("10", 2, " -/:"),
            Alphabet("110", 3, ",." + _symbols(_USUAL_FIELDS)),
            Alphabet("1110", 4, "TW" + _symbols(_RARE_FIELDS)),
            Alphabet("11110", 7, _ascii_without(" -/:,.TW")),
            Alphabet("111110", 16, spans=(range(0x80, 0xD800), range(0xE000, 0x10000))),
            Alphabet("111111", 21, spans=(range(0x10000, 0x110000),)),
        )

    def joined(self, parts: Sequence[tuple[str, str]]) -> str:
        """The format with these parts, each some plain text and then a field."""
        return self._spelled("".join(plain + _SYMBOLS[field] for plain, field in parts))

    def respelled(self, layout: str) -> str:
        """The code's own spelling of a format."""
        return self._spelled(self._read(layout))

    def encode(self, value: str) -> str:
        return self._strings.encode(self._read(value))

    def decode(self, reader: BitReader) -> str:
        return self._spelled(self._strings.decode(reader))

    def values(self, bits: int) -> Iterator[str]:
        return map(self._spelled, self._strings.values(bits))

    def count(self, bits: int) -> int:
        return self._strings.count(bits)

    @cached_property
    def _part(self) -> re.Pattern[str]:
        fields = "|".join(sorted(DATE_LETTERS, key=len, reverse=True))
        return re.compile(rf"({fields})|\[([^\]]*)\]|(.)", re.DOTALL)

    def _read(self, layout: str) -> str:
        parts = self._part.findall(layout)
        return "".join([_SYMBOLS[field] if field else a + b for field, a, b in parts])

    def _spelled(self, symbols: str) -> str:
        """Letters go in brackets, and empty brackets part fields that would run together."""
        spelled = ""
        for is_field, run in groupby(symbols, _FIELDS.__contains__):
            if not is_field:
                spelled += re.sub(r"[A-Za-z\[]+", r"[\g<0>]", "".join(run))
                continue
            for field in map(_FIELDS.__getitem__, run):
                spelled += "[]" * spelled.endswith(field[0]) + field
        return spelled


class NumberFormatCode(Code):
    """Three indexes: the signs around the digits, the whole part and the fraction.

    An index i is γ(⌊i/2⌋+1) and then its last bit, so each table starts with two equals.
    """

    MOST_PLACES, WIDEST = 12, 20

    @cached_property
    def _tables(self) -> tuple[list[str], list[str], list[str]]:
        signs = ("{}", "({})", "+{}", "{}-")
        frames = [sign.format(money + "{}") for sign in signs for money in ("", *"$€£¥₹")]
        frames[2:2] = ["{}%", "+{}%"]
        frames += ["{}E+00", "{}e+00", "{}E+0", "{}e+0", "{}E-0", "{}e-0"]
        wholes = ["0", "#,##0", *("0" * width for width in range(2, 7))]
        wholes += ["#.##0", "# ##0", "#'##0", "#,##,##0", "#"]
        for width in range(2, self.WIDEST + 1):
            wholes += ["?" * (width - 1) + "0", "0" * width]
        places = ["*", "00", "0", "000", "#*", "##", "#", "0000", "0#*", "0#", "00#*"]
        for most in range(1, self.MOST_PLACES + 1):
            for least in range(most, -1, -1):
                places += ["0" * least + spare * (most - least) for spare in "#?"]
            places.append("0" * most + "#*")
        fractions = ["", *(mark + digits for mark in ".," for digits in dict.fromkeys(places))]
        return frames, list(dict.fromkeys(wholes)), fractions

    def encode(self, value: str) -> str:
        pattern = r"([^#0?]*)(#[,.' ](?:##,)?##0|\?*0+|#)([.,][0#?*]+)?(.*)"
        if not (match := re.fullmatch(pattern, value)):
            raise ValueError(f"{value!r} is not a number format")
        before, whole, fraction, after = match.groups("")
        indexes = map(list.index, self._tables, (before + "{}" + after, whole, fraction))
        return "".join(gamma(index // 2 + 1) + str(index % 2) for index in indexes)

    def decode(self, reader: BitReader) -> str:
        parts = [table[2 * (reader.gamma() - 1) + reader.take(1)] for table in self._tables]
        return parts[0].format(parts[1] + parts[2])

    def values(self, bits: int) -> Iterator[str]:
        for frames, wholes, fractions in self._splits(bits):
            for frame, whole, fraction in product(frames, wholes, fractions):
                yield frame.format(whole + fraction)

    def count(self, bits: int) -> int:
        return sum(len(a) * len(b) * len(c) for a, b, c in self._splits(bits))

    def _splits(self, bits: int) -> list[list[list[str]]]:
        return self._blocks.get(bits, [])

    @cached_property
    def _blocks(self) -> dict[int, list[list[list[str]]]]:
        """For each total length, the ways to take a run of equally long entries from each table."""
        runs = [
            [
                (length, [entry for _, entry in run])
                for length, run in groupby(
                    enumerate(table), lambda e: gamma_bits(e[0] // 2 + 1) + 1
                )
            ]
            for table in self._tables
        ]
        blocks: dict[int, list[list[list[str]]]] = {}
        for chosen in product(*runs):
            blocks.setdefault(sum(n for n, _ in chosen), []).append([run for _, run in chosen])
        return blocks


DATE_FORMATS = DateFormatCode()
NUMBER_FORMATS = NumberFormatCode()
