"""Each kind of evidence, on programs that are given, so that no search is involved."""

import random
from decimal import Decimal

import pytest

from synth.api.grammar import dsl_of
from synth.language.grammar import Grammar
from synth.language.notation import BoolNotation, Notation, NumberNotation
from synth.language.parser import Parser
from synth.language.terminals import Columns
from synth.learning.doubt.agreement import CloseRival, distinct
from synth.learning.doubt.coverage import OUTPUT, Profile, facts, right_ranges
from synth.learning.doubt.evidence import gather
from synth.learning.doubt.judge import Judge
from synth.learning.doubt.review import Reviewer
from synth.learning.doubt.verdicts import Unseen
from synth.learning.examples import Example
from synth.learning.hypothesis import Hypothesis
from synth.learning.selectors.pruning import pruned
from synth.operators.semantics import Semantics

NOTATIONS = {"text": Notation(), "arithmetic": NumberNotation(), "rules": BoolNotation("Y", "N")}


def program(text, grammar="text", columns=("x",)):
    dsl = dsl_of(grammar, None)
    bound = Grammar(dsl.syntax, Columns(columns))
    return Hypothesis(
        Parser(bound).parse(text), NOTATIONS[grammar], Semantics(bound, dsl.operators)
    )


def as_rows(cells):
    return [cell if isinstance(cell, tuple) else (str(cell),) for cell in cells]


def labelled(hypothesis, cells, wrong=()):
    rows = enumerate(as_rows(cells))
    return [Example(n, r, "?" if r in as_rows(wrong) else hypothesis.predict(r)) for n, r in rows]


def judge(hypothesis, typed, blank=(), rivals=(), wrong=()):
    evidence = gather(hypothesis, labelled(hypothesis, typed, wrong), as_rows(blank), rivals, None)
    return Judge(hypothesis, evidence, as_rows([*typed, *blank]))


def why(hypothesis, typed, cell, **more):
    (verdict,) = judge(hypothesis, typed, **more).verdicts(as_rows([cell]))
    assert (verdict.status == "sure") == (not verdict.reason)
    return verdict.reason


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("$31.45", ""),
        ("$9123.45", ""),  # two lengths were seen, so a third is no surprise
        ("-$55.20", 'no example has "-"'),
        ("$55", 'every example has "."'),
        ("$55.205", "no example has 3 digits there"),
        ("$055.20", "no example has a number with a leading zero there"),
        ("$55.20CR", 'no example has anything like "20CR"'),
    ],
)
def test_a_row_is_covered_only_by_what_examples_show(cell, reason):
    assert why(program("keep(x, Number)"), ["$77.15", "$120.99"], cell) == reason


def test_a_recurring_word_matters_until_three_were_treated_alike():
    number, blank = program("match(x, Number, 0)"), ["1 g", "2 g", "3 lb", "4 lb", "5 oz", "6 oz"]
    assert why(number, ["7 kg", "8 kg"], "9 g") == 'no example has "g" there'
    assert why(number, ["7 kg", "8 g"], "9 oz", blank=blank) == 'no example has "oz" there'
    assert why(number, ["7 kg", "8 g", "6 lb"], "9 oz", blank=blank) == ""


def test_words_that_never_recur_do_not_matter():
    assert why(program("match(x, Word, -1)"), ["Ada King", "Tim Lee"], "Bob Kahn") == ""


def test_a_word_that_is_usually_kept_is_not_dropped_for_sure():
    name, typed = (
        program("through(x, Word, -2)"),
        ["Acme Inc", "Blue River Ltd", "Oak LLC", "Ash Co"],
    )
    blank = ["Red River Inc", "Red River"]
    assert (
        why(name, typed, "Red River", blank=blank)
        == 'the rule drops "river" here, unlike elsewhere'
    )
    assert why(name, typed, "Elm Corp", blank=blank) == ""


def test_a_constant_may_stand_for_a_column_that_is_not_read():
    net = program("price * 0.9", "arithmetic", ("price", "off"))
    typed = [("10", "10%"), ("40", "10%"), ("90", "10%")]
    assert why(net, typed, ("20", "10%")) == ""
    assert why(net, typed, ("20", "5%")) == 'no example has "5%" in off'
    assert why(net, [*typed, ("70", "15%")], ("20", "5%")) == ""


def test_a_number_must_lie_among_those_of_its_branch():
    fee, typed = program("if x >= 50 then x * 2 else x + 7", "arithmetic"), [11, 25, 40, 60, 75, 90]
    assert [why(fee, typed, x) for x in (30, 80)] == ["", ""]
    assert why(fee, typed, 45) == "its x is above 40, the nearest example on this branch"
    assert why(fee, typed, 55) == "its x is below 60, the nearest example on this branch"
    assert why(fee, typed, 95) == "its x is above 90, the nearest example on this branch"


def test_misses_part_a_range_unless_they_are_few():
    values = [(1, True), (2, True), (3, False), (4, True), (5, False)]
    assert right_ranges(values, tolerated=0) == ((1, 2), (4, 4))
    assert right_ranges(values, tolerated=1) == ((1, 4),)


def test_an_example_covers_only_its_own_branch():
    path = program('if contains(x, "?") then before(x, "?", 0) else x')
    assert why(path, ["/a.b?q", "/c.d?r", "/ef", "/gh"], "/i.j") == (
        'no example on this branch has "."'
    )


def test_a_branch_needs_a_second_example():
    sign = program('if contains(x, "(") then "-" & keep(x, Digits) else x')
    assert "one example" in why(sign, ["12", "34", "(56)"], "(78)")
    assert why(sign, ["12", "34", "(56)"], "78") == ""
    assert why(sign, ["12", "34", "(56)", "(91)"], "(78)") == ""
    assert "no example takes" in why(sign, ["12", "34"], "(78)")


def test_a_rewrite_of_a_word_is_a_branch():
    short, typed = program('replace(x, "Street", "St")'), ["Oak Street", "Elm Road", "Ash Lane"]
    assert "one example" in why(short, typed, "Fir Street")


def test_classes_need_more_examples_than_chance_would_sort():
    band = program('if x < 50 then "low" else "high"')
    assert "by chance" in why(band, [10, 30, 70, 90], 20)
    assert why(band, [10, 15, 25, 30, 45, 55, 70, 75, 80, 90], 20) == ""


@pytest.mark.parametrize(
    ("text", "grammar", "typed"),
    [
        ('"Sales"', "text", ["ab", "cd", "ef"]),
        ('if contains(x, "Peru") then "Lima" else "Oslo"', "text", ["Peru", "Norway"]),
        ("floor(x * (2.07 - x / 790) + 81000 / x - 630) * 2048", "arithmetic", [301, 512, 640]),
        (
            'if contains(x, "ab") then "ab.org" else "cd.net"',
            "text",
            [f"{host}/{n}" for host in ("ab.org", "cd.net") for n in range(20)],
        ),
    ],
)
def test_a_listing_is_no_rule_and_never_sure(text, grammar, typed):
    found = judge(program(text, grammar), typed)
    assert found.evidence.shows_no_rule
    assert {verdict.status for verdict in found.verdicts(as_rows(typed))} == {"ambiguous"}


def test_a_rival_casts_doubt_where_it_gives_a_likely_output():
    first, typed = program("match(x, Word, 0)"), ["Ada King", "Tim Lee"]
    rivals = [CloseRival(program("x[:3]"), 4)]
    assert why(first, typed, "Bob Kahn", rivals=rivals) == ""
    assert (
        why(first, typed, "Grace Hopper", rivals=rivals) == 'a rule that fits as well gives "Gra"'
    )
    assert why(first, typed, "Al Aho", rivals=rivals) == ""  # "Al " ends in a space


def test_a_rival_is_not_dismissed_for_an_oddity_that_the_output_shares():
    first, rivals = program("match(x, Word, 0)"), [CloseRival(program("x[:3]"), 4)]
    reason = why(first, ["Ada King", "Tim Lee"], "Léonie Roux", rivals=rivals)
    assert reason == 'a rule that fits as well gives "Léo"'


def test_programs_that_agree_on_the_rows_count_once():
    programs = first, three, whole = [program(t) for t in ("match(x, Word, 0)", "x[:3]", "x")]
    assert distinct(programs, [("Bob Kahn",)], 5) == [first, whole]
    assert distinct(programs, [("Grace Hopper",)], 2) == [first, three]


def test_a_date_is_in_doubt_where_others_have_the_day_first():
    iso = program('format_date(parse_date(x, "M/D/Y"), "YYYY-MM-DD")')
    typed = ["04/25/2024", "11/03/2023", "09/08/2022"]
    assert why(iso, typed, "04/03/2025", blank=["03/25/2025"]) == ""
    assert why(iso, typed, "04/03/2025", blank=["25/03/2025"]) == (
        'other dates here have the day first, which gives "2025-03-04"'
    )
    assert why(iso, typed, "04/04/2025", blank=["25/03/2025"]) == ""


def test_an_unexplained_example_costs_only_its_own_kind():
    upper = program("upper(x)")
    assert why(upper, ["abc", "de", "f-g"], "hi", wrong=["f-g"]) == ""
    assert why(upper, ["abc", "de", "f-g"], "h-i", wrong=["f-g"]) == 'no example has "-"'
    assert "misses an example" in why(upper, ["abc", "de", "fg"], "hi", wrong=["fg"])


def test_a_noisy_branch_of_a_rule_is_never_sure():
    rule, cells = program("x >= 200", "rules"), range(100, 300)
    assert why(rule, cells, 150, wrong=range(201, 300, 6)) == ""
    assert "too many" in why(rule, cells, 250, wrong=range(201, 300, 6))


def review(hypothesis, typed, blank):
    reviewer = Reviewer(judge(hypothesis, typed, blank))
    reviewer.judge(range(len(blank)), as_rows(blank))
    return reviewer.review()


def test_the_question_settles_the_most_rows():
    blank = ["$1.25", "($2.50)", "-$3.75", "-$4.25", "-$5.50", "$6.75"]
    found = review(program("keep(x, Number)"), ["$7.15", "$8.99"], blank)
    assert found.question.row == ("-$3.75",)
    assert [(k.rows, k.shape) for k in found.kinds] == [(3, "-$9.9"), (2, "$9.9"), (1, "($9.9)")]


def test_the_question_is_the_number_furthest_out_however_late_it_comes():
    blank = [*range(1300, 4000), 9000, 4001]
    found = review(program("x + 1", "arithmetic"), [1100, 1200], blank)
    assert found.question.row == ("9000",)


def test_there_is_no_question_once_every_row_is_sure():
    assert review(program("upper(x)"), ["ab", "cde"], ["fg", "hijk"]).question is None


def test_judging_by_masks_agrees_with_looking_at_every_feature():
    draw, words = random.Random(0), ["kg", "g", "Lb", "é", "07", "5", "120", "-", ".", " ", "  "]
    cells = ["".join(draw.choices(words, k=draw.randint(1, 4))) for _ in range(600)]
    hypothesis, rows = program("lower(x)"), as_rows(cells)
    for size in (2, 6, 20):
        found, profile = judge(hypothesis, cells[:size], cells[size:]), Profile.of(rows, [0])
        coverage = found.evidence.branches[()].coverage
        for (cell,), verdict in zip(rows, found.verdicts(rows), strict=True):
            shown = {*facts(cell, 0, profile), *facts(verdict.output, OUTPUT, profile)}
            slow = {fact for fact in shown if not coverage.shows(*fact)} | coverage.shared - shown
            assert {(g.column, g.feature) for g in verdict.gaps if isinstance(g, Unseen)} == slow


@pytest.mark.parametrize(
    ("text", "grammar", "blank", "expected"),
    [
        ("min(60, x * 2)", "arithmetic", [], "x * 2"),
        ("min(50, x * 2)", "arithmetic", [], "min(50, x * 2)"),
        ("min(60, x * 2)", "arithmetic", [40], "min(60, x * 2)"),
        ("x > 15 and x > 5 or x == 99", "rules", [], "x > 15"),
    ],
)
def test_a_clause_that_no_row_needs_is_dropped(text, grammar, blank, expected):
    hypothesis = program(text, grammar)
    examples = labelled(hypothesis, [10, 20, Decimal(30)])
    assert pruned(hypothesis, examples, as_rows(blank), None).text == expected


def test_a_blemish_matters_only_where_it_changes_the_output():
    names = ["Ada Lovelace", "Alan Turing", "Grace Hopper"]
    last, by_position = program("match(x, Word, -1)"), program('field(x, " ", 1)')
    assert why(last, names, " Kurt  Weill") == why(last, names, "Kurt Gödel") == ""
    assert why(by_position, names, " Kurt Weill") == "no example has a leading space"
    assert "accented" in why(program("lower(match(x, Word, -1))"), names, "Kurt Gödel")
    assert "non-Latin" in why(last, names, "Иван Петров")


def test_a_stray_space_that_the_program_makes_is_in_doubt():
    joined = program('"to " & field(x, ";", -1)')
    reason = why(joined, ["a; b;cd", "e; f;gh"], "i;j; kl")
    assert reason == "no example has a double space in its output"


def test_a_stray_space_that_every_example_has_is_needed():
    assert why(program("x[:-1]"), ["ab ", "cde "], "fgh") == "every example has a trailing space"


def test_one_of_many_recurring_words_is_no_marker():
    towns = ["Ayr", "Bath", "Cork", "Derry", "Ely", "Fife", "Goole", "Hull"]
    number, blank = program("match(x, Digits, 0)"), [f"{n} {t}" for t in towns for n in (1, 2)]
    assert why(number, ["7 Ayr", "8 Ayr"], "9 Hull", blank=blank) == ""
    assert why(number, ["7 Ayr", "8 Ayr"], "9 Ely", blank=blank[:10]) != ""


def test_support_is_sought_for_the_class_with_the_fewest_examples():
    sign = program('if starts_with(x, "+") then "up" else "down"')
    typed, blank = ["+11", "+12", "+13", "-14"], [*(f"+{n}" for n in range(21, 29)), "-15"]
    reviewer = Reviewer(judge(sign, typed, blank))
    reviewer.judge(range(len(blank)), as_rows(blank))
    assert reviewer.review().question.row == ("-15",)


def test_examples_that_come_out_empty_speak_only_for_rows_that_do():
    digits = program('keep(field(x, "/", 1), Digits)')
    typed = ["item/12/a", "item/345/a", "help/x/a", "news/y/a"]
    blank = [f"{word}/{n}/a" for word in ("item", "help", "news") for n in (6, 78)]
    assert why(digits, typed, "item/90/a", blank=blank) == ""
    assert '"help"' in why(digits, typed, "help/90/a", blank=blank)
