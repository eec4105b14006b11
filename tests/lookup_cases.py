"""A small, awkward lookup table, and a program for every way to read it."""

from synth.api.grammar import dsl_of
from synth.datasets.lookup_tables import lookup_table
from synth.language.grammar import Grammar
from synth.language.notation import infer_notations
from synth.language.program import Program
from synth.language.terminals import Columns
from synth.language.types import Type
from synth.learning.hypothesis import Hypothesis
from synth.learning.lookups.grammar import COLUMN_AS_KEY, Lookup, Writer, with_lookups
from synth.operators.lookups import BANDS, EQUALITIES, KEYWORDS
from synth.operators.semantics import Semantics

RELATIONS = [*EQUALITIES, *BANDS, *KEYWORDS]
HEADER = ("code", "it's", "value")
TABLE = [
    ("ab", "10", "one"),
    ("ab", "20", "two"),
    ("AB  c", "", "three"),
    ("007", "1,000", "four"),
    ("Zoë", "-2.50", ""),
    ("b", "$20", "six"),
    ("b", "2024-02-29", "six"),
    (" ", "x", "blank"),
    ("20", "ab", "nine"),
    ("5.5", "10", "ten"),
    ("a-b_1", "10.0", "eleven"),
]
KEYS = [
    "ab",
    "ab c",
    "x AB C!",
    "7",
    "007",
    "ZOË",
    "b",
    "b ab",
    "",
    " ",
    "20",
    "19.99",
    "-3",
    "cab",
]
KEYS += ["2024-03-01 10:00", "A B 1", "10", "1000", "5.50", "1e3"]
ROWS = [(a, b) for a in KEYS for b in ("10", "15", "20", "ab", "")]


def lookup_programs(pairs=None, table=TABLE):
    """By the conditions' columns and relations."""
    dsl = with_lookups(dsl_of("text", None), {"rates": lookup_table("", HEADER, enumerate(table))})
    grammar = Grammar(dsl.syntax, Columns(("a", "b")))
    semantics, writer = Semantics(grammar, dsl.operators), Writer(grammar)
    leaf = next(c for c in semantics.choices(grammar.start, "leaf") if "COLUMN" in c.slots[0])
    notation = next(iter(infer_notations(Type.TEXT, [("", "")], ["x"])))
    singles = [(("it's" if r in BANDS else "code", r),) for r in RELATIONS]
    pairs = pairs or [
        ("is like", "is the number"),
        ("is", "is nearest at or below"),
        ("is nearest at or below", "is nearest at or above"),
        ("is the longest within", "is the first word of"),
    ]
    programs = {}
    for case in [*singles, *((("code", first), ("it's", second)) for first, second in pairs)]:
        keys = (Program(COLUMN_AS_KEY, (name,)) for name in "ab")
        conditions = tuple((*condition, key) for condition, key in zip(case, keys, strict=False))
        found = writer.lookup(Lookup("value", "rates", conditions))
        programs[case] = Hypothesis(
            writer.substituted(leaf("x"), {"x": found}), notation, semantics
        )
    return programs
