"""The estimators keep scikit-learn's conventions, and floats are read as they were meant."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import synth
from synth import sklearn as estimators
from synth.datasets.python_values import to_cell
from synth.sklearn import SynthClassifier, SynthRegressor

pytestmark = pytest.mark.filterwarnings("ignore::synth.SynthWarning")


class NearestRow:
    """Stands in for the search: the checks fit some two hundred times, mostly to noise."""

    def __init__(self, rows, target, **_):
        self.labels = [row[target] for row in rows]
        self.rows = np.array([self.numbers(row, target) for row in rows])

    def numbers(self, row, target=None):
        return [np.nan_to_num(float(to_cell(v) or 0)) for k, v in row.items() if k != target]

    def predict(self, rows):
        return [self.labels[((self.rows - self.numbers(r)) ** 2).sum(1).argmin()] for r in rows]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [SynthClassifier(), SynthRegressor()])
def test_the_wrappers_pass_the_checks(estimator, monkeypatch):
    monkeypatch.setattr(estimators, "learn", NearestRow)
    text_cells = {"check_dtype_object": "the stand-in for the search reads only numbers"}
    check_estimator(estimator, expected_failed_checks=text_cells)


@pytest.mark.parametrize("estimator", [SynthClassifier(), SynthRegressor()])
def test_an_unfitted_estimator_says_so(estimator):
    with pytest.raises(NotFittedError):
        estimator.predict([[1, 2]])


def test_labels_that_nothing_explains_give_a_constant_with_no_bound():
    classifier = SynthClassifier("threshold", timeout=0.2)
    with pytest.warns(synth.SynthWarning, match="predicts b on every row"):
        classifier.fit([[1], [1], [1], [2]], ["a", "b", "b", "c"])
    assert classifier.predict([[1], [7]]).tolist() == ["b", "b"]
    assert not classifier.rule_found_ and classifier.model_.certificate.error_bound is None


def test_predictions_stay_within_the_classes():
    classifier = SynthClassifier().fit([[1], [2], [2], [5]], [2, 3, 3, 6])
    assert classifier.model_(40) == 41
    assert classifier.predict([[5], [40]]).tolist() == [6, 3]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (3 * 1.1, "3.3"),
        (100.1 - 100, "0.1"),
        (1 / 3, "0.3333333333333333"),
        (1 + 1e-14, "1.00000000000001"),
    ],
)
def test_floats_lose_only_their_dust(value, cell):
    assert to_cell(value) == cell


def test_a_product_of_floats_is_learned():
    r = Random(0)
    frame = pd.DataFrame({"x": [r.randrange(10_000) / 100 for _ in range(12)]})
    assert synth.learn(frame.assign(y=frame.x * 1.1))(7.3) == 8.03
