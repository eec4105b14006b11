"""Checks a SyGuS answer: against the examples with cvc5, and against the grammar by parsing."""

import re
from functools import cache
from importlib.util import find_spec

from synth.sygus import Task
from synth.sygus.expressions import Hole
from synth.sygus.task import Gap
from synth.sygus.terms import Term, parse_terms, show
from synth.sygus.theory import OLD_NAMES, Literal, Theory

DEEPEST_ANSWER = 5_000
HAS_CVC5 = find_spec("cvc5") is not None


def in_version_2(term: Term) -> Term:
    """The spelling that cvc5 reads."""
    match term:
        case str() if re.fullmatch(r"-[0-9]+", term):
            return "-", term[1:]
        case str() | Hole():
            return OLD_NAMES.get(term, term)
        case ("BitVec", width):
            return "_", "BitVec", width
        case ("synth-fun", name, parameters, sort, rules):
            declared = tuple(rule[:2] for rule in rules)
            return in_version_2(("synth-fun", name, parameters, sort, declared, rules))
    return tuple(map(in_version_2, term))


def definition_in(output: str, name: str) -> Term | None:
    """The function's define-fun, which a solver may wrap in a list, with any `let` written out."""
    terms = parse_terms(output, DEEPEST_ANSWER)
    terms += [part for term in terms if isinstance(term, tuple) for part in term]
    found = next((term for term in terms if term[:2] == ("define-fun", name)), None)
    return found and in_version_2((*found[:-1], _without_let(found[-1], {})))


def size(term: Term) -> int:
    return 1 if isinstance(term, str) or term[0] == "_" else 1 + sum(map(size, term[1:]))


def fits(problem: str, definition: Term) -> bool:
    """Whether the definition is sure to satisfy every constraint of the problem."""
    import cvc5

    commands = [in_version_2(command) for command in parse_terms(problem)]
    helpers = [command for command in commands if command[0] in ("define-fun", "define-sort")]
    claims = [command[1] for command in commands if command[0] == "constraint"]
    denial = "assert", ("not", ("and", "true", "true", *claims))
    script = [("set-logic", "ALL"), *helpers, definition, denial, ("check-sat",)]
    parser = cvc5.InputParser(solver := cvc5.Solver(cvc5.TermManager()))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "\n".join(map(show, script)), "check")
    verdict = ""
    while not (command := parser.nextCommand()).isNull():
        verdict = command.invoke(solver, parser.getSymbolManager())
    return verdict.strip() == "unsat"


def in_grammar(task: Task, body: Term) -> bool:
    def literal(term: Term) -> Literal | None:
        is_negative = len(term) == 2 and term[0] == "-" and isinstance(term, tuple)
        found = Theory().read_literal(term[1] if is_negative else term)
        return Literal(-found.value, found.type) if found and is_negative else found

    def fills(gap: Gap, term: Term, open_rules: frozenset[str]) -> bool:
        if gap.rule:
            return gap.rule not in open_rules and derives(gap.rule, term, open_rules)
        if gap.variables is not None:
            return term in gap.variables
        return (found := literal(term)) is not None and found.type is gap.type

    def matches(pattern: Term, gaps: tuple[Gap, ...], term: Term, rules: frozenset[str]) -> bool:
        if isinstance(pattern, Hole):
            return fills(gaps[pattern.number], term, rules)
        if isinstance(pattern, str) or pattern[0] == "_":
            return pattern == term or (literal(pattern) or False) == literal(term)
        return (
            isinstance(term, tuple)
            and len(term) == len(pattern)
            and all(matches(p, gaps, t, frozenset()) for p, t in zip(pattern, term, strict=True))
        )

    @cache
    def derives(rule: str, term: Term, open_rules: frozenset[str]) -> bool:
        """`open_rules` are being tried on this very term, so a cycle among them ends."""
        patterns = ((in_version_2(a.pattern), a.gaps) for a in task.rules[rule])
        return any(matches(*pattern, term, open_rules | {rule}) for pattern in patterns)

    return derives(next(iter(task.rules)), body, frozenset())


def _without_let(term: Term, bound: dict[str, Term]) -> Term:
    match term:
        case str():
            return bound.get(term, term)
        case ("let", bindings, body):
            return _without_let(body, bound | {n: _without_let(t, bound) for n, t in bindings})
    return tuple(_without_let(part, bound) for part in term)
