import pickle
from decimal import Decimal
from random import Random

import pytest

import synth
from synth.language.tolerances import RelativeTolerance
from synth.learning.certification import measurement
from synth.learning.hypothesis import agrees
from synth.learning.settings import Settings


def readings(count, noise, seed=0):
    random = Random(seed)
    xs = [random.randint(10, 9000) for _ in range(count)]
    return [(str(x), f"{noise(x * 0.25 + 3, random):.3f}") for x in xs]


def absolute(value, random):
    return value + random.gauss(0, 0.4)


def relative(value, random):
    return value * random.uniform(0.992, 1.008)


def test_a_percentage_is_of_the_label():
    tolerance = pickle.loads(pickle.dumps(Settings(tolerance=" 2%").tolerance))
    assert str(tolerance) == "2%"
    assert agrees("-102", "-100", tolerance) and not agrees("-102.1", "-100", tolerance)
    assert not agrees("0.01", "0", tolerance)


@pytest.mark.parametrize("text", ["two", "%", "-1%", "nan%"])
def test_a_bad_tolerance_is_named(text):
    with pytest.raises(synth.InputError, match="--tolerance must be"):
        Settings(tolerance=text)


def test_a_relative_tolerance_is_learned_with_and_saved(tmp_path):
    model = synth.learn(readings(120, relative), grammar="arithmetic", tolerance="1%", timeout=120)
    model.save(tmp_path / "model.json")
    loaded = synth.load(tmp_path / "model.json")
    assert "numbers within 1% count as right" in str(loaded.certificate)
    fresh = readings(200, relative, seed=1)
    error = sum(not loaded.agrees(str(loaded(x)), y) for x, y in fresh) / len(fresh)
    assert error <= loaded.certificate.error_bound < 0.1, str(loaded)


@pytest.mark.slow
@pytest.mark.parametrize(("noise", "kind"), [(absolute, Decimal), (relative, RelativeTolerance)])
def test_noise_earns_a_tolerance_from_the_first_half_alone(noise, kind, monkeypatch):
    seen, infer = [], measurement.inferred_tolerance

    def spy(hypothesis, examples):
        seen.append((len(examples), infer(hypothesis, examples)))
        return seen[-1][1]

    monkeypatch.setattr(measurement, "inferred_tolerance", spy)
    model = synth.learn(readings(200, noise), grammar="arithmetic", timeout=120)
    ((rows, tolerance),), (claim,) = seen, model.certificate.claims
    assert type(tolerance) is kind
    assert (rows, claim.trained_on, claim.rows) == (100, 100, 100)
    assert f"within {tolerance} count as right, a tolerance that synth inferred" in str(model)
    fresh = readings(1000, noise, seed=1)
    error = sum(not model.agrees(str(model(x)), y) for x, y in fresh) / len(fresh)
    assert error <= model.certificate.error_bound < 0.1
    assert model.summary["error_bound"] > 0.9  # scripts asked about exact cells
