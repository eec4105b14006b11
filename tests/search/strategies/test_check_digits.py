import pytest
from tasks import draw_rows

from synth.language.library import load_syntax
from synth.learning.examples import Example
from synth.learning.settings import Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import Budget
from synth.search.strategies.checksums import OF_RARE_DOMAINS


def examples_of(rows):
    return [Example(n, (*row.values(),)[:-1], (*row.values(),)[-1]) for n, row in enumerate(rows)]


def runs(columns, examples, noisy=True):
    task = Task(Dsl(load_syntax("auto")), tuple(columns), Settings())
    problems = task.problems(examples, Budget(jobs=1), noisy=noisy).items()
    return [(p, d, s) for p, d in problems for s in OF_RARE_DOMAINS if s.suits(p)]


@pytest.mark.parametrize(
    "name",
    [
        "iban_digits",
        "iban_is_valid",
        "tax_number_with_k",
        "passport_digit",
        "scrambled_letter",
        "byte_sum_in_decimal",
    ],
)
def test_the_check_holds_on_fresh_rows_despite_a_wrong_label(name):
    rows = draw_rows("engineering", name, 300)
    examples = examples_of(rows)
    given = [examples[0]._replace(label=examples[9].label), *examples[1:80]]
    best = next(
        domain.hypothesis(program)
        for problem, domain, strategy in runs(list(rows[0])[:-1], given)
        for program in filter(None, strategy.start(problem))
        if len(problem.misses(program)) <= 1
    )
    assert best.missed(examples[80:], None) == [], best.text


def test_everyday_text_starts_no_search_for_checks():
    pairs = [("Albany NY 12207", "NY"), ("Salem OR 97301", "OR"), ("Reno NV 89501", "NV")]
    examples = examples_of([{"address": address, "state": state} for address, state in pairs])
    assert runs(["address"], examples, noisy=False) == []
