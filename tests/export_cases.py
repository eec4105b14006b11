"""Random programs and awkward rows, for comparing exported code with the model."""

from decimal import Decimal
from functools import cache

from support import random_program

from synth.language.grammar import Grammar
from synth.language.library import load_syntax
from synth.language.notation import (
    BoolNotation,
    ListNotation,
    Notation,
    NumberNotation,
    WordNotation,
)
from synth.language.parser import Parser
from synth.language.terminals import Columns
from synth.language.types import Type
from synth.learning.hypothesis import Hypothesis
from synth.operators.dsl import Dsl
from synth.operators.semantics import Semantics

TYPES = {
    'it\'s "text"': Type.TEXT,
    "when": Type.TEXT,
    "n": Type.INT,
    "amount": Type.NUMBER,
    "word": Type.WORD,
    "flag": Type.BOOL,
    "items": Type.LIST,
}
COLUMNS = tuple(TYPES)
AWKWARD_ROWS = [
    ("Ada Lovelace, 12.5 kg", "2024-02-29 13:05:09", "7", "12.50", "0x1f", "yes", "[3, 1, 2]"),
    ('  o\'neil-"x" \\ 50%_ ', "3/4/2021", "0", "-0.005", "0xffffffff", "0", "[]"),
    ("Élodie ßøren 日本語 😀", "May 7, 1999 6:25 PM", "-3", "2.5", "0x00", "true", "[5, 5, -1, 0]"),
    ("a,b,,c\nd\te", "23:59", "1234567", "1000000.125", "0x80000000", "no", "[10]"),
    ("($1,234.50) 007 camelCase", "31.12.2020", "2", "3", "0xa5aa3c81", "1", "[9, 8, 7, 6, 5]"),
    ("", "", "", "", "", "", ""),
    ("-", "soon", "x", "1e3", "zz", "?", "[1, "),
]
NOTATIONS = {
    Type.TEXT: Notation(),
    Type.INT: NumberNotation(),
    Type.NUMBER: NumberNotation(2),
    Type.WORD: WordNotation(8, "0x", False, 32),
    Type.BOOL: BoolNotation("it's so", "no"),
    Type.LIST: ListNotation(", "),
}


def hypotheses_using_each_operator(name, rng, each):
    """For every production of a built-in grammar, `each` random programs that contain it.

    Those of `auto` that the text grammar has too are left to that one.
    """
    dsl = Dsl(load_syntax(name))
    grammar = Grammar(dsl.syntax, Columns(COLUMNS, TYPES))
    semantics = Semantics(grammar, dsl.operators, width=32)
    routes = _routes(grammar)
    shared = {p.operator for p in load_syntax("text").productions} if name == "auto" else ()
    for sort, choices in grammar.sorts.items():
        choices = [choice for choice in choices if choice.production.operator not in shared]
        for choice in choices * each if sort in routes else ():
            program = choice(*(random_program(grammar, rng, s, 1) for s in choice.slots))
            for parent, position in routes[sort]:
                filled = parent(*(random_program(grammar, rng, s, 0) for s in parent.slots))
                program = filled.with_child(position, program)
            yield Hypothesis(
                program, NOTATIONS.get(semantics.output_type(program), Notation()), semantics
            )


def _routes(grammar):
    """For each sort, the productions and slots that lead from it up to the start."""
    routes, waiting = {grammar.start: []}, [grammar.start]
    for sort in waiting:
        for choice in grammar.sorts[sort]:
            for position, slot in enumerate(choice.slots):
                if slot in grammar.sorts and slot not in routes:
                    routes[slot] = [(choice, position), *routes[sort]]
                    waiting.append(slot)
    return routes


def parsed(text, notation=None, *, columns=TYPES, grammar="auto", width=32):
    """The hypothesis that a program's text spells."""
    parser, semantics = _language(grammar, tuple(columns.items()), width)
    program = parser.parse(text)
    usual = NOTATIONS.get(semantics.output_type(program), Notation())
    return Hypothesis(program, notation or usual, semantics)


@cache
def _language(name, columns, width):
    dsl = Dsl(load_syntax(name))
    grammar = Grammar(dsl.syntax, Columns(tuple(dict(columns)), dict(columns)))
    return Parser(grammar), Semantics(grammar, dsl.operators, width)


# Cells that are put together from fragments, to reach the corners of the readers.

TEXT_FRAGMENTS = [
    *"aabZXY019  ..,,-_'&()+/:\\%$\n\t",
    *"éÉßİıǆǅﬁΣσͅ日ʰ\u0301\u0663²Ⅷª\u2019\xa0\u2028\x1c\ue000😀",
    *("Ada", "HTTPReply", "O'Neil", "it's", "USA", "ΟΔΟΣ", "12", "345", "1,234.5", " & ", ". "),
    *("<b>", " (a)", "[1]", "{", "}", "<", "]"),
]
NUMERAL_FRAGMENTS = [
    *"001579,,..--  ()$€%−'éx²_\n\xa0",
    *("12", "345", "000", "1,234", "12,34,567", "1.234", "1 234", "e3", "E-2", "e+1", "999.95"),
    *("k", " M", "bn", " million", "T", "0x", "ff", "#"),
]
DATE_FRAGMENTS = [
    *"  ,,--//..:_\\'tTwWqQzx年月é\n",
    *("1", "2", "4", "03", "07", "12", "13", "29", "30", "31", "53", "99", "00", "366", "0930"),
    *("2024", "1999", "2021", "0001", "9999", "20240229", "31122020", "202403"),
    *("Jan", "feb", "MAY", "June", "sept", "December", "Mon", "thurs", "Sunday", "st", "th"),
    *(
        "of ",
        "the ",
        "am",
        " PM",
        " p.m.",
        "a",
        " UTC",
        " est",
        "+0100",
        "9:05",
        "23:59:59.1234567",
    ),
    *(" at noon", " 0930", "T23.59", " 9h05m10 hrs", ", 12 midnight", "+", "13:00 am", "1:2:3:4"),
]
DATE_SHAPES = [
    *("{d}{s}{m}{s}{y}", "{y}{s}{m}{s}{d}", "{m}{s}{d}{s}{y} {t}", "{d}{s}{n}{s}{y}, {t}"),
    *("{n} {d}{o}, {y}", "{d}{o} of {n} {y}", "{n} the {d}{o} {y}", "{y}{s}{n}{s}{d}", "{t}"),
    *("{n}{s}{y}", "{y}{s}{n}", "{d}{o}{s}{n}", "{n}{s}{d}", "{m}{s}{y}", "{d}{s}{m}", "{y}"),
    *("{y}{m}{d}", "{y}{m}{d}T{m}{d}", "{y}-W{d}-{m}", "{y}W{d}", "Q{m}{s}{y}", "{y}{s}Q{m}"),
    *("{y}年{m}月{d}日", "{y}{s}0{d}", "{y}{m}", "{m}", "{y}{d}.{m}", "{y}-{m}-{d}T{t}Z"),
]
DATE_PARTS = {
    "d": ("1", "01", "02", "9", "12", "13", "28", "29", "30", "31", "53"),
    "m": ("1", "2", "02", "4", "06", "11", "12", "13"),
    "y": ("2024", "2023", "2020", "1900", "1969", "24", "49", "50", "07", "0001", "9999"),
    "n": ("Jan", "February", "feb", "MAY", "Sept", "Dec", "Tue"),
    "o": ("", "", "st", "th"),
    "s": ("/", "/", "-", "-", ".", " ", ". ", "", "_"),
    "t": ("0:00", "9:05", "12:30 am", "12 PM", "6.45pm", "23:59:59.9", "24:00", "7:15:08 +0100"),
}


def cells_of(fragments, rng, count, longest=7):
    return ["".join(rng.choices(fragments, k=rng.randint(0, longest))) for _ in range(count)]


def date_cells(rng, count):
    """Dates of every shape, some of them impossible, and some with stray fragments in them."""
    cells = cells_of(DATE_FRAGMENTS, rng, count // 4)
    while len(cells) < count:
        cell = rng.choice(DATE_SHAPES).format(**{k: rng.choice(v) for k, v in DATE_PARTS.items()})
        if rng.random() < 0.15:
            cell += rng.choice([" ", " - ", " to "]) + rng.choice(cells)
        for stray in rng.choices(DATE_FRAGMENTS, k=rng.choice([0, 0, 0, 1, 2])):
            place = rng.choice([0, len(cell), rng.randint(0, len(cell))])
            cell = cell[:place] + stray + cell[place:]
        cells.append(cell)
    return cells


def number_cells(rng, count):
    """Many halves and thirds, on which roundings differ, and some cells that are no number."""
    usual = [
        "0",
        "-0.0",
        "1",
        "3",
        "-7",
        "1.5",
        "2.5",
        "-0.5",
        "0.125",
        "1e3",
        "2.50E-2",
        ".5",
        "9.",
    ]
    odd = [
        "",
        "x",
        " +12 ",
        "1,5",
        "NaN",
        "Infinity",
        "1_0",
        "\u0663",
        "9" * 25,
        "-" + "3" * 20 + ".5",
    ]

    def drawn():
        return f"{Decimal(rng.randint(-99999, 99999)).scaleb(-rng.randint(0, 4)):f}"

    return [
        rng.choice([drawn(), drawn(), *rng.choices(usual, k=2), rng.choice(odd)])
        for _ in range(count)
    ]


def word_cells(rng, count):
    odd = ["", "zz", "0", " #FF ", "0x80000000", "f" * 16, "8" + "0" * 15, "1" * 17]
    return [
        rng.choice([f"0x{rng.getrandbits(bits):x}" for bits in (5, 16, 32, 64)] + [rng.choice(odd)])
        for _ in range(count)
    ]
