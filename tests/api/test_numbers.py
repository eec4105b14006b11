import inspect
import json
from decimal import Decimal

import numpy as np
import pytest

import synth
from synth import bounds
from synth.sklearn import SynthRegressor

ROWS = [(1, 2), (5, 6), (9, 10)]
WHOLE = {"max_size": 9, "max_bits": 200, "max_memory": 2**30, "jobs": 1, "seed": 3, "skip": 0}
REAL = {"epsilon": 0.1, "delta": 0.02, "tolerance": 0.01, "timeout": 20.0}
FORMULAS = [getattr(bounds, name) for name in bounds.__all__ if name.islower()]
ARGUMENTS = {"rows": 120, "table_rows": 127, "index": 70, "attempt": 100, "miss_rate": 0.01, **REAL}


def test_numpy_options_learn_the_same_model_and_it_can_be_saved(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("x,y\n1,2\n5,6\n9,10\n")
    options = {k: np.int64(v) for k, v in WHOLE.items()} | {
        k: np.float32(v) for k, v in REAL.items()
    }
    plain, model = synth.learn(path, **WHOLE, **REAL), synth.learn(path, **options)
    assert json.dumps(model.summary | {"seconds": 0}) == json.dumps(plain.summary | {"seconds": 0})
    assert model.summary["class_size_log2"] > 64
    model.save(tmp_path / "m.json")


def test_an_estimator_takes_numpy_parameters():
    estimator = SynthRegressor(max_bits=np.int64(200), seed=np.int64(3)).fit([1, 5, 9], [2, 6, 10])
    assert estimator.model_.summary["class_size_log2"] > 64


def test_a_grammar_counts_with_numpy_limits():
    grammar, columns = synth.Grammar.load("docs/examples/sums.lark"), {"x": "int"}
    count = grammar.count(np.int8(61), np.uint8(200), columns=columns)
    assert count == grammar.count(61, 200, columns=columns) > 2**64
    assert len(list(grammar.programs(np.int64(1), columns=columns))) == 2
    with pytest.raises(synth.InputError, match="max_size must be a number"):
        grammar.count("5")


@pytest.mark.parametrize("name", [*WHOLE, *REAL])
@pytest.mark.parametrize("value", ["many", [1], True, 1j])
def test_an_option_of_the_wrong_type_is_named(name, value):
    with pytest.raises(synth.InputError, match=f"{name} must be a number"):
        synth.learn("docs/examples/parts.csv", **{name: value})


@pytest.mark.parametrize("value", [2.5, np.float64("nan"), Decimal("Infinity")])
def test_a_count_must_be_whole(value):
    with pytest.raises(synth.InputError, match="seed must be a whole number"):
        synth.learn(ROWS, seed=value)


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.__name__)
def test_every_formula_takes_numpy_numbers_and_refuses_text(formula):
    names = [n for n, p in inspect.signature(formula).parameters.items() if p.default is p.empty]
    plain = [ARGUMENTS.get(name, 0.5 if name == "beta" else 20) for name in names]
    narrow = [np.int8(v) if isinstance(v, int) else np.float32(v) for v in plain]
    assert repr(formula(*narrow)) == repr(formula(*plain))
    assert formula(**dict(zip(names, narrow, strict=True))) == formula(*plain)
    with pytest.raises(synth.InputError, match=f"{names[0]} must be a number"):
        formula("20", *plain[1:])
