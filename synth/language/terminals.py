"""Named terminals: which literals or columns each stands for, and how they are spelled."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from synth.errors import InputError
from synth.language import codes
from synth.language.finite_patterns import finite_matches
from synth.language.format_codes import DATE_FORMATS, NUMBER_FORMATS
from synth.language.rule_codes import CATEGORIES, GridCode
from synth.language.small_integers import SmallIntegerCode
from synth.language.types import TYPE_NAMES, Type, read_int, read_number

COLUMN_NAMES = ("COLUMN", "VAR", "VARIABLE", "NAME", "CNAME")
SIGILS = ("", "$", "#", "@", "%", "&", "?", "!", ":")


class Terminal(NamedTuple):
    """A set of literals with its code. The literals of a column terminal are column names."""

    type: Type  # of the value that an operator receives
    code: codes.Code
    pattern: str
    spell: Callable[[Any], str]
    read: Callable[[str], Any]
    is_column: bool = False


class Columns(NamedTuple):
    """The columns on offer. Every one is charged for, whichever types are declared."""

    names: tuple[str, ...] = ()
    types: Mapping[str, Type] | None = None

    def of_type(self, wanted: Type) -> list[str]:
        if self.types is None or wanted is Type.ANY:
            return list(self.names)
        accepted = (wanted, Type.ANY, Type.INT if wanted is Type.NUMBER else wanted)
        return [name for name in self.names if self.types[name] in accepted]


def make_terminal(name: str, pattern: str, columns: Columns, keywords: frozenset[str]) -> Terminal:
    """Fill a terminal by the last word of its name, or from its pattern where that is finite."""
    short = name.rpartition("__")[2]
    prefix, _, kind = short.rpartition("_")
    if kind == "COLUMN":
        wanted = TYPE_NAMES.get(prefix.rpartition("_")[2].lower(), Type.ANY)
        return _column_terminal(wanted, _column_spellings(pattern, columns, keywords), columns)
    if kind == "SIGNS":
        return _signs_terminal(pattern, columns)
    if (tokens := finite_matches(pattern)) is not None:
        return _listed_terminal(pattern, tokens)
    if kind in COLUMN_NAMES:
        spellings = _column_spellings(pattern, columns, keywords)
        return _column_terminal(Type.ANY, spellings, columns)
    if kind not in LITERAL_KINDS:
        raise InputError(
            f"terminal {short} (/{pattern}/) cannot be filled: end its name with one of "
            f"{', '.join(LITERAL_KINDS)} or COLUMN, or list its few tokens"
        )
    terminal, example = LITERAL_KINDS[kind](pattern)
    if not re.fullmatch(pattern, terminal.spell(example)):
        raise InputError(f"terminal {short} must match literals such as {terminal.spell(example)}")
    return terminal


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _integers(pattern: str) -> tuple[Terminal, Any]:
    code = codes.IntegerCode(signed=bool(re.fullmatch(pattern, "-1")))
    return Terminal(Type.INT, code, pattern, str, int), 120


def _small_integers(pattern: str) -> tuple[Terminal, Any]:
    return Terminal(Type.INT, SmallIntegerCode(), pattern, str, int), -120


def _decimals(pattern: str) -> tuple[Terminal, Any]:
    signed = bool(re.fullmatch(pattern, "-1") or re.fullmatch(pattern, "-1.5"))
    if not re.fullmatch(pattern, "1.5"):
        return _integers(pattern)
    point = "" if re.fullmatch(pattern, "1") else ".0"

    def spell(value: int | Decimal) -> str:
        value = codes.decimal_from(*codes.decimal_parts(value))
        return f"{value:f}" if isinstance(value, Decimal) else f"{Decimal(value):f}{point}"

    def read(token: str) -> int | Decimal:
        return codes.decimal_from(*codes.decimal_parts(Decimal(token)))

    return Terminal(Type.NUMBER, codes.DecimalCode(signed=signed), pattern, spell, read), 120


def _words(pattern: str) -> tuple[Terminal, Any]:
    return Terminal(Type.WORD, codes.WordCode(), pattern, hex, lambda token: int(token, 16)), 0xFF


def _strings(pattern: str) -> tuple[Terminal, Any]:
    return Terminal(Type.TEXT, codes.STRINGS, pattern, quoted, json.loads), "a b"


def _texts(pattern: str) -> tuple[Terminal, Any]:
    return Terminal(Type.TEXT, codes.TEXTS, pattern, quoted, json.loads), "a b"


def _categories(pattern: str) -> tuple[Terminal, Any]:
    return Terminal(Type.TEXT, CATEGORIES, pattern, quoted, json.loads), "a b"


def _grid(pattern: str) -> tuple[Terminal, Any]:
    code = GridCode(pattern)
    return Terminal(Type.LIST, code, pattern, code.spell, code.read), (1, code.steps)


def _date_formats(pattern: str) -> tuple[Terminal, Any]:
    def read(token: str) -> str:
        return DATE_FORMATS.respelled(json.loads(token))

    return Terminal(Type.TEXT, DATE_FORMATS, pattern, quoted, read), "D MMM YYYY"


def _number_formats(pattern: str) -> tuple[Terminal, Any]:
    def read(token: str) -> Any:
        NUMBER_FORMATS.encode(layout := json.loads(token))  # refuses what is no format
        return layout

    return Terminal(Type.TEXT, NUMBER_FORMATS, pattern, quoted, read), "#,##0.00"


# Each gives the terminal and a literal that its pattern must be able to spell.
LITERAL_KINDS: dict[str, Callable[[str], tuple[Terminal, Any]]] = {
    "INT": _integers,
    "INTEGER": _integers,
    "SMALLINT": _small_integers,
    "NUMBER": _decimals,
    "DECIMAL": _decimals,
    "FLOAT": _decimals,
    "HEX": _words,
    "STRING": _strings,
    "TEXT": _texts,
    "DATEFORMAT": _date_formats,
    "NUMBERFORMAT": _number_formats,
    "CATEGORY": _categories,
    "GRID": _grid,
}


def _listed_terminal(pattern: str, tokens: Sequence[str]) -> Terminal:
    """Tokens are numbers if all of them are, and otherwise text, without any double quotes."""
    readings: list[tuple[Type, list[Any]]] = [
        (Type.INT, [None if "." in token else read_int(token) for token in tokens]),
        (Type.NUMBER, [read_number(token) for token in tokens]),
        (Type.WORD, [int(t, 16) if re.fullmatch("0x[0-9a-f]+", t) else None for t in tokens]),
        (Type.TEXT, [token[1:-1] if re.fullmatch('".*"', token) else None for token in tokens]),
        (Type.TEXT, list(tokens)),
    ]
    kind, values = next(r for r in readings if len(set(r[1]) - {None}) == len(tokens))
    spell = dict(zip(values, tokens, strict=True)).__getitem__
    read = dict(zip(tokens, values, strict=True)).__getitem__
    return Terminal(kind, codes.ChoiceCode(values), pattern, spell, read)


def _column_spellings(pattern: str, columns: Columns, keywords: frozenset[str]) -> dict[str, str]:
    """The plainest token for each column that nothing else uses: if it can, one that matches."""
    matches = re.compile(pattern).fullmatch
    spellings: dict[str, str] = {}
    taken = set(keywords)
    for position, name in enumerate(columns.names, start=1):
        if name not in taken and not SIGILS[0] and matches(name):
            spellings[name] = name
            taken.add(name)
            continue
        plain = re.sub(r"\W", "_", name)
        tokens = [sigil + name for sigil in SIGILS] + ["`" + name.replace("`", "``") + "`"]
        for stand_in in (plain, f"{plain}_{position}", f"column{position}"):
            tokens += [sigil + stand_in for sigil in SIGILS]
        sigil = next((sigil for sigil in SIGILS if matches(sigil + "x")), "")
        untaken = [token for token in tokens if token not in taken]
        token = next(filter(matches, untaken), next(t for t in untaken if t.startswith(sigil)))
        spellings[name] = token
        taken.add(token)
    return spellings


def _column_terminal(kind: Type, spellings: dict[str, str], columns: Columns) -> Terminal:
    allowed = columns.of_type(kind)
    names = {spellings[name]: name for name in allowed}
    tokens = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or r"[^\s\S]"
    code = codes.ChoiceCode(columns.names, allowed)
    return Terminal(kind, code, tokens, spellings.__getitem__, names.__getitem__, is_column=True)


def _signs_terminal(pattern: str, columns: Columns) -> Terminal:
    """Some Boolean columns, each plain or negated: `a and not c`, or `true` for none."""
    name_pattern = r"[^\W\d]\w*|`(?:[^`]|``)*`"
    keywords = frozenset(("and", "not", "true", "false"))
    spellings = _column_spellings(name_pattern, columns, keywords)

    def spell(signs: codes.Signs) -> str:
        return " and ".join(("" if s else "not ") + spellings[name] for name, s in signs) or "true"

    def read(token: str) -> codes.Signs:
        test = f"(not )?({name_pattern})"
        if not re.fullmatch(f"{test}(?: and {test})*", token):
            raise ValueError("expected columns joined by `and`")
        found = re.findall(f"(?:^| and ){test}", token) if token != "true" else []
        names = {spelling: name for name, spelling in spellings.items()}
        signs = {names[spelling]: not negated for negated, spelling in found}
        return tuple((name, signs[name]) for name in columns.names if name in signs)

    code = codes.SignsCode(columns.names, columns.of_type(Type.BOOL))
    return Terminal(Type.LIST, code, pattern, spell, read)
