"""The grammar of a synth-fun that gives none: the usual operators of each sort in its logic."""

from collections.abc import Iterable

from synth.language.types import Type
from synth.sygus.terms import Term, parse_terms
from synth.sygus.theory import BOOL, INT, TEXT, WORD, Theory

# In the productions, S, I, B and W stand for the nonterminals of these sorts.
_LETTERS = {TEXT: "S", INT: "I", BOOL: "B", WORD: "W"}
_PRODUCTIONS: dict[Type, dict[Type, str]] = {
    BOOL: {BOOL: "true false (not B) (and B B) (or B B)"},
    INT: {
        INT: "(Constant Int) (+ I I) (- I I) (* (Constant Int) I) (ite B I I)",
        BOOL: "(= I I) (<= I I) (< I I)",
    },
    TEXT: {
        TEXT: "(Constant String) (str.++ S S) (str.replace S S S) (str.at S I) (str.substr S I I) "
        "(str.from_int I) (ite B S S)",
        INT: "(str.len S) (str.indexof S S I) (str.to_int S)",
        BOOL: "(= S S) (str.prefixof S S) (str.suffixof S S) (str.contains S S)",
    },
    WORD: {
        WORD: "(bvnot W) (bvneg W) (bvand W W) (bvor W W) (bvxor W W) (bvadd W W) (bvsub W W) "
        "(bvmul W W) (bvudiv W W) (bvurem W W) (bvshl W W) (bvlshr W W) (ite B W W)",
        BOOL: "(= W W) (bvult W W)",
    },
}


def default_rules(logic: str, returns: Type, takes: Iterable[Type], theory: Theory) -> Term:
    """Rules as a file would write them, the start first."""
    kinds = dict.fromkeys([returns, *takes, BOOL])
    if TEXT in kinds:
        kinds[INT] = None
    written = {kind: f"(Variable {theory.write_sort(kind)})" for kind in kinds}
    if WORD in kinds:
        written[WORD] += f" (Constant {theory.write_sort(WORD)})"
    if INT in kinds and ("NIA" in logic or logic == "ALL"):
        written[INT] += " (* I I) (div I I) (mod I I)"
    elif INT in kinds and TEXT not in kinds:
        written[INT] += " (div I (Constant Int)) (mod I (Constant Int))"
    for kind in kinds:
        for result, productions in _PRODUCTIONS[kind].items():
            written[result] += " " + productions
    rules = (f"({_LETTERS[kind]} {theory.write_sort(kind)} ({written[kind]}))" for kind in kinds)
    return _renamed(tuple(parse_terms(" ".join(rules))))


def _renamed(term: Term) -> Term:
    """With nonterminals that no parameter can be named after: a symbol holds no bare space."""
    if isinstance(term, tuple):
        return tuple(map(_renamed, term))
    return f"any {term}" if term in _LETTERS.values() else term
