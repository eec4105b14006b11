from random import Random

import pytest

import synth
from synth.api.grammar import dsl_of
from synth.learning.examples import Example
from synth.learning.selectors.key_tables import key_table
from synth.learning.settings import Settings
from synth.learning.task import Task

WORDS = ["north", "south", "east", "west", "hill", "lake", "port"]


def log(keys, rows, seed=0):
    random = Random(seed)
    table = {f"K{n}": f"{random.choice(WORDS)}" for n in random.sample(range(10**4, 10**5), keys)}
    return table, [(key, table[key]) for key in random.choices(list(table), k=rows)]


def proposed(rows, **settings):
    examples = [Example(n, (key,), label) for n, (key, label) in enumerate(rows)]
    return key_table(Task(dsl_of("text", None), ("x",), Settings(**settings)), examples, None)


@pytest.mark.parametrize(("keys", "rows"), [(50, 600), (500, 4000)])
def test_a_clean_log_is_a_table_that_is_sure_of_no_unseen_key(keys, rows, tmp_path):
    _, examples = log(keys, rows)
    synth.learn(examples, timeout=0.3).save(tmp_path / "m.json")
    model, seen = synth.load(tmp_path / "m.json"), dict(examples)
    assert model.predict(list(seen)) == list(seen.values())
    assert model.status(list(seen)).count("sure") > 0.9 * keys
    assert (model("K7"), model.status(["K7"])) == (None, ["failed"])
    assert model.certificate.error_bound < 0.06
    assert len(str(model)) < 2000


def test_the_bound_covers_the_keys_that_were_never_seen():
    for seed in range(10):
        table, examples = log(100, 150, seed)
        found = proposed(examples)
        wrong = sum(found.candidate.hypothesis.predict((k,)) != v for k, v in table.items())
        assert 0 < wrong / len(table) < found.claim.error_bound


def test_a_column_that_does_not_decide_the_label_makes_no_table():
    random = Random(1)
    assert proposed([(key, random.choice(WORDS)) for key, _ in log(50, 600)[1]]) is None


def test_a_limit_that_was_chosen_holds():
    assert proposed(log(50, 600)[1], limits=(None, 500)) is None
