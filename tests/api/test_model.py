import json
import pickle
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from toy_grammars import SUMS, write_grammar

import synth
from synth.sklearn import SynthClassifier, SynthRegressor

PAIRS = [("Ada Lovelace", "A. Lovelace"), ("Alan Turing", "A. Turing")]


@pytest.fixture(scope="module")
def initials():
    return synth.learn(PAIRS)


def test_pairs_in_and_text_out(initials):
    assert initials("Grace Hopper") == "G. Hopper"
    assert initials.predict(["Emmy Noether", {"x": "Kurt Gödel"}]) == ["E. Noether", "K. Gödel"]
    assert initials.certificate.error_bound is None


@pytest.mark.parametrize(
    ("examples", "given", "expected"),
    [
        ([(1, 2, 3), (5, 9, 14), (20, 3, 23)], (30, 12), 42),
        ([((1, 2), 3), ((5, 9), 14), ((20, 3), 23)], (30, 12), 42),
        ([(1.5, 3.0), (2.25, 4.5), (7, 14.0)], (0.1,), 0.2),
        ([(1.5, Decimal(3)), (2.25, Decimal("4.5"))], (0.1,), Decimal("0.2")),
        ([([1, 2, 3], [3, 2, 1]), ([4, 9, 5, 0], [0, 5, 9, 4])], ([7, 8],), [8, 7]),
        ([(n, n >= 10) for n in (0, 3, 8, 9, 10, 11, 50)], (99,), True),
    ],
)
def test_predictions_have_the_labels_type(examples, given, expected):
    output = synth.learn(examples)(*given)
    assert (output, type(output)) == (expected, type(expected))


def test_a_dataframe_keeps_its_index_and_its_gaps():
    frame = pd.DataFrame(
        {"n": [3, 10, 7, None, 4], "square": [9, 100, 49, None, None]}, index=list("vwxyz")
    )
    filled = synth.learn(frame).predict(frame)
    assert (filled.name, list(filled.index)) == ("square", list("vwxyz"))
    assert filled["z"] == 16 and pd.isna(filled["y"])


def test_missing_text_stays_missing():
    frame = pd.DataFrame({"id": ["7", "12", None], "code": ["M-7", "M-12", None]})
    model = synth.learn(frame)
    assert pd.isna(model.predict(frame)[2]) and model.status(frame)[2] == "failed"


def test_a_model_survives_saving_and_pickling(initials, tmp_path):
    initials.save(tmp_path / "m.json")
    for copy in (synth.load(tmp_path / "m.json"), pickle.loads(pickle.dumps(initials))):
        assert (copy("Grace Hopper"), copy.summary) == ("G. Hopper", initials.summary)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "newer synth"),
        ({"format": "other"}, "not a synth model"),
        ({"program": "upper(x)"}, "edited"),
        ({"hypothesis": {"tree": [10**6], "type": "text"}}, "damaged"),
    ],
)
def test_a_changed_model_is_refused(initials, tmp_path, change, message):
    initials.save(path := tmp_path / "m.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(synth.InputError, match=message):
        synth.load(path)


def test_the_notebook_view_escapes_text():
    html = synth.learn([("pear", "<b>pear"), ("fig", "<b>fig")])._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html


@pytest.mark.parametrize("data", [[], [("a",)], [("a", "b"), ("c",)], ["ab"], {"a": 1}, 7])
def test_bad_data_is_an_input_error(data):
    with pytest.raises(synth.InputError):
        synth.learn(data)


def test_the_public_names_all_exist():
    assert all(getattr(synth, name) for name in synth.__all__)


def test_the_classifier_works_in_a_pipeline_and_cross_validation():
    X = np.random.default_rng(0).integers(0, 10, size=(150, 2))
    pipeline = make_pipeline(FunctionTransformer(), SynthClassifier(jobs=1))
    assert list(cross_val_score(pipeline, X, X[:, 1] >= 6, cv=2)) == [1, 1]


def test_the_regressor_uses_a_frames_names(tmp_path):
    X = pd.DataFrame({"w": [1, 4, 6, 9], "h": [2, 5, 3, 7]})
    regressor = SynthRegressor(write_grammar(tmp_path, SUMS)).fit(X, X.w * X.h)
    assert regressor.model_.program in ("w * h", "h * w")
    assert regressor.predict(pd.DataFrame({"w": [6], "h": [7]})).tolist() == [42]


def test_a_file_is_read_with_the_commands_options(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("a,b\nzoë,ZOË\nab,AB\né,\n".encode("cp1252"))
    assert synth.learn(path, encoding="cp1252").predict(path, encoding="cp1252")[2] == "É"


def test_a_row_of_one_value_is_not_taken_for_a_list(initials):
    rows = [["Grace Hopper"]]
    assert initials.predict(rows) == initials.predict(np.array(rows)) == ["G. Hopper"]
    assert synth.learn([([1, 2, 3], 6), ([4, 9], 13), ([5, 5, 1, 7], 18)]).predict([[8]]) == [8]
    with pytest.raises(synth.InputError):
        initials()


def test_a_frames_rows_are_read_by_name():
    frame = pd.DataFrame({"a": [9, 20, 7], "b": [2, 3, 6], "y": [7, 17, 1]})
    model, turned = synth.learn(frame), frame[["b", "a"]]
    assert turned.apply(model, axis=1).tolist() == model.predict(turned.itertuples()) == [7, 17, 1]


def test_float32_keeps_the_digits_that_it_shows():
    frame = pd.DataFrame({"n": [1.1, 2.3, 5.7], "y": [2.2, 4.6, 11.4]}, dtype="float32")
    assert synth.learn(frame)(50.5) == 101
    regressor = SynthRegressor().fit(frame[["n"]].to_numpy(), frame["y"].to_numpy())
    assert regressor.predict([[50.5]]).tolist() == [101]


def test_whole_numbers_stay_exact_beside_a_gap():
    frame = pd.DataFrame({"n": [2**60 + 1, None]}, dtype="Int64")
    doubled = synth.learn([{"n": n, "y": 2 * n} for n in (1, 2, 5)]).predict(frame)
    assert doubled.tolist() == [2**61 + 2, pd.NA]


@pytest.mark.parametrize("moment", [date, datetime, pd.Timestamp])
def test_dates_in_and_dates_out(moment):
    model = synth.learn([("15 Mar 2024", moment(2024, 3, 15)), ("2 Nov 2023", moment(2023, 11, 2))])
    assert model("4 Jul 2021") == moment(2021, 7, 4) and "00" not in model.program


def test_columns_may_be_one_name_or_python_types(tmp_path):
    grammar = synth.Grammar.load(write_grammar(tmp_path, SUMS))
    assert grammar.count(3, columns="xy") == grammar.count(3, columns={"xy": int})


def test_the_classifier_takes_missing_labels_as_unlabelled():
    classifier = SynthClassifier().fit(["x y", "p q", "r s"], pd.Series(["x", "p", None]))
    assert classifier.classes_.tolist() == ["p", "x"] and classifier.model_("k l") == "k"
