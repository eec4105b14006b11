"""Why the certificate holds: its arithmetic, the edit code, and what each stage may depend on."""

import random
from functools import cache

import numpy as np
import pytest
from toy_grammars import LITERALS, SUMS, WEIGHTED, toy, write_grammar

import synth
from synth.language.library import load_syntax
from synth.learning.certification import shares, stages
from synth.learning.certification.certificate import Stage, headline
from synth.learning.certification.edit_code import EditCode, edit_bits
from synth.learning.examples import Dataset, Example, survey
from synth.learning.selectors.objectives import Candidate, Fit
from synth.learning.selectors.selection import Selection
from synth.learning.settings import Selector, Settings
from synth.learning.task import Task
from synth.operators.dsl import Dsl
from synth.search.budget import Stopped
from synth.search.enumerator import Enumerator

ROWS, ERROR, BITS, TRIALS = 4000, 0.3, 3, 40_000
HALF = ROWS // 2


def is_false(rng, delta, trained_on=0, share=0.0, bits=0):
    """Whether one claim is false, in each trial, about the luckiest of 2^bits bad programs."""
    stage = [Stage(trained_on, 0, share, bits)] if trained_on else []

    @cache
    def bound(misses):
        return headline(ROWS, int(misses), bits, stage, Settings(delta=delta)).claims[0].error_bound

    misses = rng.binomial(ROWS - trained_on, ERROR, (TRIALS, 2**bits)).min(axis=1)
    return np.vectorize(bound)(misses) < ERROR


def assert_near(failed, chance):
    """The lower limit shows that the case is hard enough to expose a bound that is too small."""
    assert 0.7 * chance < np.mean(failed) <= chance + 3 * (chance / TRIALS) ** 0.5


@pytest.mark.parametrize("drawn", [0, shares.UNCONFIRMED, shares.CONFIRMED])
def test_all_the_claims_together_fail_at_most_delta_of_the_time(drawn):
    rng, delta = np.random.default_rng(0), 0.05
    first, last = shares.after_early_stages(drawn)
    splits = [(ROWS // 4, drawn * shares.FUND), (HALF, first), (HALF, shares.SECOND_HALF)]
    splits.append((2 * ROWS // 3, last))
    failures = [is_false(rng, delta, rows, share) for rows, share in splits if share]
    failures += [is_false(rng, delta, rows, shares.EDITS, BITS) for rows, _ in splits]
    failures.append(is_false(rng, delta, bits=BITS))
    assert_near(np.any(failures, axis=0), delta)
    spent = sum(share + shares.EDITS for _, share in splits) + shares.OCCAM + shares.KEY_TABLES
    assert spent == pytest.approx(1)


def test_the_claims_with_small_shares_keep_to_them():
    rng, delta = np.random.default_rng(1), 0.8
    assert_near(is_false(rng, delta, HALF, shares.EDITS, BITS), delta * shares.EDITS)
    assert_near(is_false(rng, delta, bits=BITS), delta * shares.OCCAM)


def programs(grammar, most_bits):
    enumerator = Enumerator(grammar, Settings().limits)
    return [p for bits in range(most_bits + 1) for p in enumerator.with_bits(grammar.start, bits)]


@pytest.mark.parametrize(("text", "most_bits"), [(SUMS, 17), (WEIGHTED, 17), (LITERALS, 15)])
def test_the_edit_code_satisfies_krafts_inequality(tmp_path, text, most_bits):
    grammar = toy(tmp_path, text, "a", "b")
    everything = programs(grammar, most_bits)
    for base in [everything[0], everything[-1], *random.Random(0).sample(everything, 4)]:
        code = EditCode(grammar, base)
        total = sum(2.0 ** -code.bits(program) for program in everything)
        assert 0.5 < total <= 1


def test_edits_cost_a_fraction_of_the_program():
    def learned(*thresholds):
        names = ["underweight", "normal", "overweight"]
        rows = [{"x": x, "y": names[sum(x >= t for t in thresholds)]} for x in range(10, 40)] * 5
        return synth.learn(rows, grammar="classes", sample="typed")._outputs[0].hypothesis

    base, moved, dropped = learned(18, 25), learned(18, 27), learned(18, 99)
    assert base.bits > 150
    assert edit_bits(base, base) == 2
    assert edit_bits(moved, base) < 30
    assert edit_bits(dropped, base) < dropped.bits / 2


def stage_answers(task, examples):
    table = survey(Dataset("log", task.columns, "y", lambda: iter(examples)), 0)
    table.shuffled[:] = examples
    run = stages.Stages(task, table, Selector.MDL)
    run.select()
    return {split.rows: (answer, split.share) for answer, split in run.contenders.answers}


def test_no_stage_depends_on_the_rows_that_it_holds_out(tmp_path, monkeypatch):
    """The search is replaced by a hash of all that it is given, so any leak changes its answer."""
    task = Task(Dsl(load_syntax(write_grammar(tmp_path, SUMS))), ("a", "b"), Settings())
    (domain,) = task.domains([Example(1, ("1", "2"), "3")])
    pool = [domain.hypothesis(program) for program in programs(task.grammar, 3)]

    def select(task, examples, selector, budget, work, seeds):
        rng = random.Random(repr((examples, work, [seed.text for seed in seeds])))
        stopped = Stopped.TIMEOUT if rng.random() < 0.1 else Stopped.SETTLED
        fit = Fit(rng.choice([0, 0, len(examples)]), 3, 0, 1)
        return Selection([Candidate((0, 0), fit, rng.choice(pool))], stopped)

    def drawn(rng, rows=96):
        truth, noise = rng.choice(pool), rng.choice([0.02, 0.2])
        inputs = [(str(rng.randrange(9)), str(rng.randrange(9))) for _ in range(rows)]
        labels = [(rng.choice(pool) if rng.random() < noise else truth).predict(r) for r in inputs]
        return list(map(Example, range(rows), inputs, labels))

    monkeypatch.setattr(stages, "select", select)
    rng, compared = random.Random(0), set()
    for _ in range(250):
        examples = drawn(rng)
        answers = stage_answers(task, examples)
        assert len(answers) <= shares.MOST_STAGES
        assert sum(s for rows, (_, s) in answers.items() if not rows.start) <= shares.FUND
        for rows, answer in answers.items():
            changed = [examples[e.line] if e.line in rows else e for e in drawn(rng)]
            if again := stage_answers(task, changed).get(rows):
                assert again == answer
                compared.add(rows)
    assert compared >= {range(24), range(48), range(48, 96), range(64)}


def multiplexer(rows):
    rng = random.Random(0)
    names = ["s0", "s1", "d0", "d1", "d2", "d3"]
    inputs = [rng.choices((0, 1), k=6) for _ in range(rows)]
    return [dict(zip(names, x, strict=True)) | {"y": x[2 + x[0] + 2 * x[1]]} for x in inputs]


def test_a_long_rule_that_half_the_rows_would_not_pay_for_has_a_hold_out_claim():
    model = synth.learn(multiplexer(160), grammar="rules", timeout=60)
    assert model.summary["misses"] == 0
    assert model.certificate.error_bound < 1.4 * synth.bounds.holdout(80, 0, 0.05)


def test_a_search_that_the_clock_ends_keeps_a_hold_out_claim(tmp_path):
    rng = random.Random(0)
    inputs = [(rng.randrange(99), rng.randrange(99)) for _ in range(400)]
    rows = [{"a": a, "b": b, "y": a * b if rng.random() < 0.7 else -1} for a, b in inputs]
    model = synth.learn(rows, grammar=write_grammar(tmp_path, SUMS), timeout=1)
    assert (model(a=6, b=7), model.summary["stopped"]) == (42, "timeout")
    assert model.certificate.claims[0].method == "hold-out"
