"""Reading .sl files, and what is said about bad ones."""

import pytest

from synth.errors import InputError
from synth.sygus import parse_task, read_task

TEXT = '(synth-fun f ((s String)) String ((S String)) ((S String (s "a" (str.++ S S)))))\n'
TEST = "(synth-fun f ((n Int)) Bool)\n"
TWICE = "(define-fun d ((a Int)) Int (* a a))"
ECHO, QUOTED = "(define-fun d ((a String)) String (str.++ a a))", '"a"'
CHAIN = "".join(f"(S{n} Int (S{n + 1}))" for n in range(300))


def test_versions_1_and_2_give_the_same_task():
    example = "(constraint (= (f #x0f) #b11110000))"
    rules = "((Start {0} (x (bvnot Start))))"
    old = parse_task(f"(synth-fun f ((x {{0}})) {{0}} {rules}){example}".format("(BitVec 8)"))
    new = f"(synth-fun f ((x {{0}})) {{0}} ((Start {{0}})) {rules}){example}"
    new = parse_task(new.format("(_ BitVec 8)"))
    assert old.rules == new.rules
    assert old.examples == new.examples == {(15,): 240}


def test_examples_may_be_written_in_several_ways():
    task = parse_task(
        '(define-fun two () Int 2) ; a comment with ( and "\n'
        f"{TEST}(declare-var n Int)(constraint (f 1))(constraint (not (f (- 1))))"
        "(constraint (and (= false (f -3)) (= (f (let ((a two)) (* a a))) (< 1 two))))"
        "(constraint (f 1))(check-synth)"
    )
    assert task.examples == {(1,): True, (-1,): False, (-3,): False, (4,): True}
    assert task.contradiction is None


def test_strings_keep_what_looks_like_syntax():
    task = parse_task(TEXT + '(constraint (= (f "; ("")|\n") "\\u{e9}é"))')
    assert task.examples == {('; (")|\n',): "éé"}


def test_a_file_from_windows_is_read(tmp_path):
    text = f'; note\n{TEXT}(constraint (= (f "a") "aa"))\n'.replace("\n", "\r\n")
    (path := tmp_path / "task.sl").write_bytes(text.encode("utf-8-sig"))
    assert read_task(path).examples == {("a",): "aa"}


def doubling_helpers(count):
    helpers = [f"(define-fun h{n + 1} ((a Int)) Int (+ (h{n} a) (h{n} a)))" for n in range(count)]
    return "(define-fun h0 ((a Int)) Int a)" + "".join(helpers)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no synth-fun"),
        (TEXT + "\n(constraint (= (f", r"line 3: this \( is never closed"),
        (TEXT + ")", r"line 2: this \) closes nothing"),
        (TEXT + '(constraint (= (f "a) 1))', 'line 2: this " is never closed'),
        ("(" * 1000, "nested more than 200 deep"),
        (doubling_helpers(60), "more than 20,000 nodes"),
        (f"{TWICE}(define-fun g ((a Int)) Int {'(d ' * 40}a{')' * 40})", "more than 20,000 nodes"),
        (f"{TWICE}(define-fun g () Int {'(d ' * 40}7{')' * 40})", "1000 digits|20,000 nodes"),
        (f"{ECHO}(define-fun g () String {'(d ' * 40}{QUOTED}{')' * 40})", "1,000,000 characters"),
        (f"(synth-fun f () Int ((S Int ({'1 ' * 10_001}))))", "limit of 10,000 productions"),
        (f"(synth-fun f () Int ({CHAIN}(S300 Int (1))))", "S0 starts a chain .* limit of 200"),
        (TEXT + TEXT, "line 2: only one synth-fun"),
        (TEXT + "(constraint (= (f s) s))", r"line 2: the constraint \(= \(f s\) s\) is not an ex"),
        (TEST + "(constraint (or (f 1) (f 2)))", r"\(or \(f 1\) \(f 2\)\) is not an example"),
        (TEXT + '(constraint (= (f (f "a")) "a"))', "is not an example"),
        (TEXT + '(constraint (= (f 1) "a"))', "Int where String is needed"),
        (TEXT + '(constraint (= (f) "a"))', r"f takes \(String\)"),
        ("(constraint true)", "before the synth-fun"),
        ("(synth-fun f ((x Real)) Real)", "the sort Real is not supported"),
        ("(synth-fun f ((x (Array Int Int))) Int)", r"the sort \(Array Int Int\)"),
        ("(synth-fun f ((x (BitVec 8))) (BitVec 4))", "two widths, 8 and 4"),
        ("(synth-fun f () (BitVec 128))", "128 bits"),
        ("(synth-inv f ((x Int)))", "not supported: .synth-inv"),
        ("(synth-fun f (x) Int)", "parameters are written"),
        ("(synth-fun f ((x Int) (x Int)) Int)", "same name"),
        ("(synth-fun f () Int ((S Int 1)))", "each rule is written once"),
        ("(synth-fun f () Int ((S Bool (true))))", "its first rule, S, does not"),
        ("(synth-fun f () Int ((S Int (y))))", "of rule S: y is not defined"),
        ("(synth-fun f () Int ((S Int ((+ S true)))))", r"\+ takes \(Int Int\), not \(Int Bool\)"),
        ("(synth-fun f () Int ((S Int ((let ((a Int S)) a)))))", "let is not supported"),
        ("(synth-fun f () Int ((S Int (()))))", "of rule S"),
        ('(synth-fun f () Bool ((S Bool ((str.in_re "a" S)))))', "function str.in_re"),
        ("(synth-fun f () (BitVec 8) ((S (BitVec 8) (((_ extract 7 0) S)))))", "_ extract 7 0"),
        ("(define-fun g ((a Int)) Int (g a))", "function g is not defined"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_refused_by_name(text, message):
    with pytest.raises(InputError, match=message):
        parse_task(text)


def test_an_unreadable_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.sl"):
        read_task(tmp_path / "absent.sl")
    (path := tmp_path / "latin.sl").write_bytes(b"; \xe9")
    with pytest.raises(InputError, match="not UTF-8"):
        read_task(path)
