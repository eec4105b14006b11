import pytest
from toy_grammars import SUMS, write_grammar

import synth
from synth.language.library import load_syntax

PAIRS = [(1, 3), (2, 5), (7, 15)]
CHAINED_RULES = "".join(f"?r{n}: r{n + 1}\n" for n in range(1500))
DOUBLING_TERMINALS = "".join(f"T{n + 1}: T{n} T{n}\n" for n in range(32))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('?start: "a" -> a\n  | "b" ) -> b\n', "line 2"),
        ('?start: "f" "(" start ")" -> f\n', "rule start: no finite program"),
        ('?start: start "+" start -> add\n | "1" -> one\n', "line 1, rule start: ambiguous"),
        ('?start: "-" start -> negate\n | SIGNED_INT -> n\n%import common.SIGNED_INT', "ambiguous"),
        ('?start: a "+" a\n?a: "1" -> one\n', "rule start: the alternative"),
        ('start: a\n?a: "1" -> one\n', r"only in `\?start`"),
        ('?start: "f" a* -> f\n?a: "1" -> one\n', "repetition"),
        ("?start: missing -> f\n", "missing"),
        ('?start: "1" -> one // weight heavy\n', "line 1: a weight"),
        ("?start: THING -> thing\nTHING: /x+/\n", "terminal THING"),
        ('?start: "1" -> one\n%import nowhere.rule\n', "nowhere"),
        ("", "start"),
        ("?start: " + '"a"? ' * 30 + "-> f\n", "rule start .* limit of 2,000 alternatives"),
        ('?start: ("a" | "b")~30 -> f\n', "limit of 2,000 alternatives"),
        ('?start: (("a"~49)~49)~49 -> f\n', "limit of 50,000 symbols"),
        (f"?start: r0\n{CHAINED_RULES}?r1500: NAME\n", "start starts a chain .* limit of 200"),
        (f'?start: T32 -> t\nT0: "a"\n{DOUBLING_TERMINALS}', "T15 .* limit of 50,000 symbols"),
        ("?start: T -> t\nT: /((a{999}){999}){999}/\n", "terminal T .* cannot be filled"),
        ('?start: T -> t\nT: "a"~' + "9" * 5000, "is malformed"),
        ("?start: " + "(" * 2000 + '"a"' + ")" * 2000, "nested too deeply"),
        ('?start: t{"a"}\n?t{x}: x | t{t{x}}\n', "the template t"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_grammar_names_its_place(tmp_path, text, message):
    with pytest.raises(synth.InputError, match=message):
        load_syntax(write_grammar(tmp_path, text))


def test_an_unknown_operator_matters_only_for_learning(tmp_path):
    grammar = synth.Grammar.load(write_grammar(tmp_path, SUMS.replace("-> add", "-> plus")))
    assert grammar.count(3, columns=["x"]) == 10
    with pytest.raises(synth.InputError, match="line 3, rule sum: unknown operator plus"):
        synth.learn(PAIRS, grammar=grammar)


def test_an_operator_must_take_its_slots(tmp_path):
    with pytest.raises(synth.InputError, match="must take 2"):
        synth.learn(PAIRS, grammar=write_grammar(tmp_path, SUMS), operators={"add": abs})


def test_arrows_in_strings_and_comments_are_not_aliases(tmp_path):
    text = '?start: "-> a" -> arrow // was -> b\n | "//" -> slashes // weight 3\n'
    programs = synth.Grammar.load(write_grammar(tmp_path, text)).programs()
    assert [(p.text, p.bits) for p in programs] == [("//", 1), ("-> a", 2)]


def test_imports_keep_their_weights_and_may_be_extended(tmp_path):
    write_grammar(tmp_path, SUMS.replace("-> one", "-> one // weight 12"), "base")
    text = (
        '%import base (start, sum, atom)\n%extend atom: "twice" "(" sum ")" -> twice\n%ignore " "'
    )
    grammar = synth.Grammar.load(write_grammar(tmp_path, text), {"twice": lambda x: 2 * x})
    assert grammar.parse("1", columns=["x"]).bits == 1
    assert synth.learn(PAIRS, grammar=grammar)(10) == 21


def test_a_built_in_grammar_may_be_extended(tmp_path):
    text = """
    %import text (start, text, piece)
    %extend piece: "backwards" "(" text ")" -> backwards  // weight 20
    %ignore " "
    """
    pairs = [("stressed", "desserts!"), ("drawer", "reward!")]
    model = synth.learn(
        pairs, grammar=write_grammar(tmp_path, text), operators={"backwards": lambda s: s[::-1]}
    )
    assert model("live") == "evil!"


def test_awkward_column_names_are_quoted_and_read_back():
    columns = {"unit price": "int", "max": "int", "a`b": "int"}
    grammar = synth.Grammar.load("integer")
    text = "`unit price` * `max` + `a``b`"
    assert grammar.parse(text, columns=columns).text == text


def test_the_cache_gives_the_same_grammar_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    fresh = load_syntax("integer")
    assert load_syntax("integer") == fresh
    (cached,) = (tmp_path / "synth").iterdir()
    for damaged in ("{", "{}", "[]", '{"productions": [1]}'):
        cached.write_text(damaged)
        assert load_syntax("integer") == fresh


@pytest.mark.parametrize(
    ("imported", "circle"),
    [
        ("top", "top.lark -> top.lark"),
        (".top", "top.lark -> top.lark"),
        ("b", "b.lark -> c.lark -> b"),
    ],
)
def test_a_grammar_may_not_import_itself(tmp_path, monkeypatch, imported, circle):
    monkeypatch.chdir(tmp_path)
    write_grammar(tmp_path, "%import c.y\n?x: y\n", "b")
    write_grammar(tmp_path, "%import b.x\n?y: x\n", "c")
    with pytest.raises(synth.InputError, match=f"may not import itself .*{circle}"):
        load_syntax(write_grammar(tmp_path, f"%import {imported}.x\n?start: x\n", "top"))


def test_a_number_too_long_to_read_is_named_plainly():
    with pytest.raises(synth.InputError, match=r"^9+…9+ is an unknown column or literal$"):
        synth.Grammar.load("integer").parse("9" * 5000, columns=["x"])


def test_a_lone_terminal_needs_no_alias(tmp_path):
    text = """
    ?start: "pair" "(" atom "," atom ")" -> pair
    ?atom: INT_COLUMN  // weight 6
        | "7" | "north"
    %import _tokens (INT_COLUMN)
    """
    grammar = synth.Grammar.load(write_grammar(tmp_path, text), {"pair": "{}/{}".format})
    assert grammar.parse("pair(x,7)", columns=["x"]).bits == 1 + 3
    assert synth.learn([(1, "1/north"), (2, "2/north")], grammar=grammar)(3) == "3/north"
    assert synth.learn([(1, "7/1"), (2, "7/2")], grammar=grammar)(3) == "7/3"


PATTERNS = """
?start: COLUMN "~" "/" alt "/" -> matches
    | "|" COLUMN "|" -> size
    | COLUMN "!" -> factorial
?alt: seq "|" alt -> either
    | seq
?seq: rep seq -> then
    | rep
?rep: atom "*" -> star
    | atom
?atom: "a" -> a
    | "b" -> b
    | "(" alt ")"
COLUMN: /s/
%ignore " "
"""


@pytest.mark.parametrize("text", ["s ~ /(ab|b)*a/", "|s|", "s!"])
def test_printing_adds_no_needless_spaces(tmp_path, text):
    grammar = synth.Grammar.load(write_grammar(tmp_path, PATTERNS))
    assert grammar.parse(text, columns=["s"]).text == text


def test_words_set_side_by_side_stay_apart(tmp_path):
    text = '?start: step start -> then\n | step\n?step: "up" | "u" | "p"\n%ignore " "'
    assert synth.Grammar.load(write_grammar(tmp_path, text)).parse("u p up").text == "u p up"
