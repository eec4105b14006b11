"""Grammars in the engine's terms, and whole problems. cvc5 and a parse judge the answers."""

import json
from itertools import islice, product

import pytest
from support import run_synth

from synth import bounds
from synth.language.grammar import Limits
from synth.language.types import Type
from synth.learning.settings import Sample
from synth.search.budget import Stopped
from synth.search.enumerator import Enumerator
from synth.search.problem import Strategy
from synth.sygus import parse_task, solve_sygus, solving
from synth.sygus.expressions import Hole, evaluator
from synth.sygus.language import Language
from synth.sygus.terms import parse_terms

judge = pytest.importorskip("sygus_judge")

HELPERS = """
(define-sort Byte () (_ BitVec 8))
(define-fun half ((a Byte)) Byte (bvlshr a #x01))
(define-fun pick ((a Byte) (b Byte) (c Byte)) Byte (ite (= c #x01) b (half a)))
(define-fun square ((a Byte)) Byte (bvmul a a))
(define-fun first ((a Byte) (b Byte)) Byte a)
(synth-fun f ((x Byte) (y Byte)) Byte ((S Byte) (L Byte) (Never Byte))
  ((S Byte (L (half S) (pick S L S) (square S) (first L L) (bvadd (bvnot S) y) (bvor S Never)))
   (L Byte (x #x01 (_ bv3 8) (half #x08)))
   (Never Byte ())))
"""
PLAIN = "(synth-fun f ((x Int)) Int ((S Int (x 1 (- 1) (+ S S)))))"


@pytest.fixture
def solve(tmp_path):
    def run(text, timeout=60):
        (path := tmp_path / "task.sl").write_text(text, "utf-8")
        answer = solve_sygus(path, timeout, jobs=1)
        if answer.definition:
            definition = judge.definition_in(answer.definition, "f")
            assert judge.fits(text, definition)
            assert judge.in_grammar(parse_task(text), definition[-1])
        return answer

    return run


def examples(*pairs):
    return "".join(f"(constraint (= (f {inputs}) {output}))" for inputs, output in pairs)


def test_programs_compute_what_their_terms_mean_and_cost_their_nodes():
    task = parse_task(HELPERS)
    language = Language(task)
    grammar = language.semantics.grammar
    scope = {"x": Hole(0, Type.WORD), "y": Hole(1, Type.WORD)}
    programs = list(islice(Enumerator(grammar, Limits()), 400))
    for program in programs:
        text, size = language.write(program)
        (term,) = parse_terms(text)
        assert judge.in_grammar(task, term)
        assert grammar.bits(program) == 4 * size == 4 * judge.size(term)
        assert grammar.decode(grammar.encode(program)) == program
        meaning = evaluator(task.expander.expand(term, scope, Type.WORD), 8)
        for row in ((1, 200), (77, 3)):
            assert language.semantics.compile(program)(tuple(map(hex, row))) == meaning(row)
    assert len({language.write(program)[0] for program in programs}) == len(programs)


def test_helpers_become_built_in_operators():
    semantics = Language(parse_task(HELPERS)).semantics
    assert {"bvlshr", "if_else", "bvadd"} <= semantics.offered("S")


def test_the_smallest_term_is_found_and_proved(solve):
    pairs = [(f"#x{x:02x} #x{y:02x}", f"#x{y + ~(x * x) & 255:02x}") for x, y in ((3, 9), (7, 200))]
    answer = solve(HELPERS + examples(*pairs))
    assert answer.definition.endswith("Byte (bvadd (bvnot (square x)) y))")
    assert (answer.size, answer.stopped) == (5, Stopped.SHORTEST)


@pytest.mark.parametrize(
    "text",
    [
        "(set-logic LIA)(synth-fun f ((x Int) (y Int)) Int)"
        + examples(("1 5", 5), ("7 2", 7), ("(- 3) (- 9)", "(- 3)"), ("4 40", 40), ("0 1", 1)),
        "(synth-fun f ((x Int)) Int)" + examples((1, "(- 1000)"), (5, "(- 996)"), (90, "(- 911)")),
        "(set-logic SLIA)(synth-fun f ((S String)) String)"
        + examples(('"a b"', '"""b\\u{a}é\\"'), ('"long tail"', '"""tail\\u{a}é\\"')).replace(
            "é", "\\u00e9"
        ),
        "(set-logic BV)(synth-fun f ((x (_ BitVec 3))) (_ BitVec 3))"
        + examples(("#b000", "#b101"), ("#b011", "#b110"), ("#b101", "#b000")),
        "(synth-fun f ((p Bool) (q Bool)) Bool)"
        + examples(("true true", "false"), ("true false", "true"), ("false false", "false")),
        "(synth-fun f () Int)(constraint (= f 12))",
        "(synth-fun f ((s String) (n Int)) Int ((S Int)) "
        "((S Int ((Variable Int) (+ S (Constant Int)) (ite (Variable Bool) S S)))))"
        + examples(('"a" 1', 78), ('"b" 4', 81)),
        PLAIN,
    ],
)
def test_default_grammars_and_open_constants(solve, text):
    assert solve(text).definition


def test_no_answer_rests_on_a_division_by_zero(solve):
    grammar = "(synth-fun f ((x Int)) Int ((S Int (1 2 (ite (< (div 1 x) 9) S S)))))"
    assert solve(grammar + examples((0, 2), (1, 1)), timeout=0.3).definition is None


@pytest.mark.parametrize("rules", ["(1 2)", "((+ S S))", "()"])
def test_a_grammar_without_a_fit_is_exhausted(solve, rules):
    answer = solve(f"(synth-fun f ((x Int)) Int ((S Int {rules})))" + examples((0, 3)))
    assert (answer.definition, answer.stopped) == (None, Stopped.EXHAUSTED)
    assert answer.is_infeasible


@pytest.mark.parametrize("rules", ["(1 (div 1 x))", "(x (+ S S))"])
def test_infeasible_is_said_only_with_a_proof(solve, rules):
    answer = solve(f"(synth-fun f ((x Int)) Int ((S Int {rules})))" + examples((0, 3), (2, 1)), 0.2)
    assert (answer.definition, answer.is_infeasible) == (None, False)


def test_a_deeply_nested_production_loads():
    nested = "(+ 1 " * 24 + "S" + ")" * 24
    language = Language(parse_task(f"(synth-fun f ((x Int)) Int ((S Int (x {nested}))))"))
    _, program = islice(Enumerator(language.semantics.grammar, Limits()), 2)
    assert language.write(program) == (nested.replace("S", "x"), 49)


@pytest.mark.parametrize(
    ("production", "meaning"),
    [
        ("(<= a b c)", lambda a, b, c: a <= b <= c),
        ("(= a b c)", lambda a, b, c: a == b == c),
        ("(distinct a b c)", lambda a, b, c: len({a, b, c}) == 3),
        ("(=> (> a 0) (> b 0) (> c 0))", lambda a, b, c: not (a and b and not c)),
    ],
)
def test_functions_of_two_arguments_take_more(solve, production, meaning):
    rows = product(range(3), repeat=3)
    pairs = [("{} {} {}".format(*row), str(meaning(*row)).lower()) for row in rows]
    grammar = f"(synth-fun f ((a Int) (b Int) (c Int)) Bool ((B Bool ({production}))))"
    assert production in solve(grammar + examples(*pairs)).definition


def test_bars_around_a_symbol_change_nothing(solve):
    grammar = "(synth-fun |f| ((|x| Int) (|a b| Int)) Int ((S Int (x |a b| (|+| |S| S)))))"
    assert solve(grammar + examples(("1 10", 11), ("2 30", 32))).size == 3


@pytest.mark.parametrize(
    ("rules", "timeout", "status", "printed"),
    [
        ("(x 3)", 60, 0, "(\n(define-fun f ((x Int)) Int 3)\n)\n"),
        ("(x 2)", 60, 1, "infeasible\n"),
        ("(x (+ S S))", 0.05, 1, "fail\n"),
    ],
)
def test_the_standard_answers(cli, rules, timeout, status, printed):
    text = f"(synth-fun f ((x Int)) Int ((S Int {rules})))" + examples((2, 3))
    screen = cli("solve", "-", "--standard", "--timeout", timeout, stdin=text, status=status)
    assert screen.out == printed


def endless(problem):
    while True:  # it counts no work
        pass
    yield


def test_the_timeout_ends_a_step_that_never_looks_at_the_clock(solve, monkeypatch):
    monkeypatch.setattr(Strategy, "start", lambda _, problem: endless(problem))
    assert solve(PLAIN + examples((9, 3)), timeout=0.05).stopped is Stopped.TIMEOUT


def interrupted(problem):
    (add,), one = problem.choices("add"), problem.choices("leaf")[1](1)
    yield add(one, add(one, one))
    raise KeyboardInterrupt


def test_an_interruption_keeps_the_fit_so_far(solve, monkeypatch):
    strategy = Strategy("", lambda problem: True)
    monkeypatch.setattr(Strategy, "start", lambda _, problem: interrupted(problem))
    monkeypatch.setattr(solving, "STRATEGIES", (strategy,))
    answer = solve(PLAIN + examples((9, 3)))
    assert answer.stopped is Stopped.INTERRUPTED
    assert answer.definition.endswith("(+ 1 (+ 1 1)))")
    assert solve(PLAIN + examples((9, 4))).definition is None


def test_only_distinct_random_examples_earn_a_bound(solve):
    pairs = [(x, 2 * x) for x in range(40)]
    many = solve(PLAIN + examples(*pairs, *pairs))
    expected = 1 - (0.05 / 2**6) ** (1 / 40)
    assert many.to_json(0.05, 0.05)["error_bound"] == pytest.approx(expected)
    assert many.to_json(0.05, 0.05, Sample.TYPED)["error_bound"] is None
    few = solve(PLAIN + examples(*pairs[:4] * 20))
    assert few.to_json(0.05, 0.05)["error_bound"] is None


def test_the_command_reports_bits_and_bounds():
    report = json.loads(run_synth("solve", "-", "--json", stdin=PLAIN + examples((4, 8))).stdout)
    assert (report["bits"], report["size"], report["shortest"]) == (6, 3, True)
    assert report["occam_sample_bound"] == bounds.occam_m(6, 0.05, 0.05)


def test_the_command_says_infeasible():
    run = run_synth("solve", "-", stdin=PLAIN + examples((4, 8), ("(+ 2 2)", 9)))
    assert (run.returncode, run.stdout) == (1, "infeasible\n")
    assert "(f (+ 2 2))" in run.stderr


def test_the_command_refuses_a_specification():
    run = run_synth("solve", "-", stdin=PLAIN + "(declare-var x Int)(constraint (> (f x) x))")
    assert (run.returncode, run.stdout) == (2, "")
    assert "(> (f x) x) is not an example" in run.stderr


def test_the_judge_rejects_wrong_answers_and_foreign_terms():
    text = PLAIN + examples((4, 8))
    wrong, foreign = (f"(define-fun f ((x Int)) Int {body})" for body in ("(+ x 1)", "(* x 2)"))
    assert not judge.fits(text, judge.definition_in(wrong, "f"))
    assert not judge.in_grammar(parse_task(text), judge.definition_in(foreign, "f")[-1])
