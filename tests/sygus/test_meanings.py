"""Every function symbol and the string escapes, against cvc5."""

import random
from itertools import product

import pytest

from synth.language.types import Type
from synth.sygus.expressions import Expander
from synth.sygus.terms import parse_terms, read_string, write_string
from synth.sygus.theory import OLD_NAMES, SYMBOLS, Literal, Theory

cvc5 = pytest.importorskip("cvc5")

TEXTS = ["", "a", "ab", "aba", "b", "7", "007", "-1", " 1", "٣", '"', "\\u{41}", "\0", "é𝄞"]
INTEGERS = [0, 1, 2, 3, -1, -2, 7, -7, 65, 0x2FFFF, 0x30000, 10**20]
CASES = 150


def by_cvc5(terms):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, " ".join(terms), "terms")
    for _ in terms:
        value = solver.simplify(parser.nextTerm())
        if value.isBitVectorValue():
            yield int(value.getBitVectorValue(), 2)
        else:
            yield value.toPythonObj()


def by_synth(term, kind):
    return Expander().expand(parse_terms(term)[0], {}, kind)


def literals(kind, width):
    theory = Theory()
    theory.width, top = width, 1 << width - 1
    words = [0, 1, 2, 3, width, top - 1, top, top + 1, 2 * top - 1, 2 * top - 3]
    values = {Type.TEXT: TEXTS, Type.INT: INTEGERS, Type.BOOL: [False, True]}
    return [theory.write_literal(v, kind) for v in values.get(kind, [w % (2 * top) for w in words])]


@pytest.mark.parametrize("name", SYMBOLS)
def test_a_symbol_means_what_it_does_in_cvc5(name):
    symbol = SYMBOLS[name]
    open_kinds = (Type.TEXT, Type.INT, Type.WORD) if None in symbol.takes else (None,)
    for same, width in product(open_kinds, (1, 5, 64) if Type.WORD in symbol.takes else (8,)):
        cases = list(product(*(literals(kind or same, width) for kind in symbol.takes)))
        if name in ("div", "mod"):
            cases = [case for case in cases if case[1] != "0"]
        cases = random.Random(0).sample(cases, min(len(cases), CASES))
        takes_many = symbol.many and name not in ("str.<", "str.<=")  # cvc5 does not chain those
        cases += [(*case, case[0]) for case in cases[:20] if takes_many and case[0] != "0"]
        terms = [f"({name} {' '.join(case)})" for case in cases]
        for term, expected in zip(terms, by_cvc5(terms), strict=True):
            assert by_synth(term, symbol.returns or same).value == expected, term


@pytest.mark.parametrize(
    "body",
    [
        *(r"\u0041", r"\u{41}", r"\u{00041}", r"\u{2FFFF}", r"\u{3FFFF}", r"\u{}", r"\u004"),
        *(r"\u{000041}", r"\n", r"\x41", r"\\u0041", r"\u{5c}u0041", r"\u00411", '""a""""', "\\"),
    ],
)
def test_escapes_are_read_as_cvc5_reads_them(body):
    token = f'"{body}"'
    assert [read_string(token)] == list(by_cvc5([token]))


def test_written_strings_are_read_back_by_both():
    tokens = list(map(write_string, TEXTS))
    assert list(by_cvc5(tokens)) == list(map(read_string, tokens)) == TEXTS


def test_old_names_stand_for_new_ones():
    assert set(OLD_NAMES.values()) <= set(SYMBOLS)
    assert by_synth('(int.to.str (- (str.to.int "12") -1))', Type.TEXT).value == "13"


@pytest.mark.parametrize("term", ["(div 1 0)", "(ite (= (mod 1 0) 1) 2 3)"])
def test_division_by_zero_has_no_value(term):
    assert not isinstance(by_synth(term, Type.INT), Literal)
