"""synth as a scikit-learn estimator. Import it from here, so that scikit-learn stays optional."""

import warnings
from decimal import Decimal
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from synth.api import learn
from synth.datasets.python_values import frame_rows, input_names, is_frame, is_missing, to_cell
from synth.errors import NoProgramError, SynthWarning

__all__ = ["SynthClassifier", "SynthRegressor"]

Row = dict[str, Any]


class _SynthEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters are those of `synth.learn`. After `fit`, `model_` is the `synth.Model`."""

    def __init__(
        self,
        grammar: Any = "auto",
        *,
        operators: Any = None,
        max_size: int | None = None,
        max_bits: int = 1024,
        sample: str | None = None,
        selector: str = "auto",
        epsilon: float = 0.05,
        delta: float = 0.05,
        tolerance: float | None = None,
        timeout: float = 10.0,
        jobs: int | None = None,
        seed: int = 0,
    ) -> None:
        self.grammar = grammar
        self.operators = operators
        self.max_size = max_size
        self.max_bits = max_bits
        self.sample = sample
        self.selector = selector
        self.epsilon = epsilon
        self.delta = delta
        self.tolerance = tolerance
        self.timeout = timeout
        self.jobs = jobs
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _learn(self, rows: list[Row], labels: Any, usual: Any, target: str) -> None:
        """Where nothing explains the labels, the model gives the `usual` one, with no bound."""
        while target in rows[0]:
            target += "_"
        labelled = [row | {target: label} for row, label in zip(rows, labels, strict=True)]
        try:
            self.model_ = learn(labelled, target=target, **self.get_params(deep=False))
            self.rule_found_ = True
        except NoProgramError as error:
            message = f"{str(error).splitlines()[0]} The model predicts {usual} on every row."
            warnings.warn(message, SynthWarning, stacklevel=3)
            alike = [dict.fromkeys(rows[0], filler) | {target: usual} for filler in ("", "?")]
            self.model_, self.rule_found_ = learn(alike, target=target, jobs=1), False

    def _examples(self, X: Any, y: Any) -> tuple[list[Row], Any, Any]:
        """The rows, their labels, and those of the labels that are not missing."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        rows, labels = self._rows(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(rows, labels)
        known = labels[[not is_missing(label) for label in labels]]
        if not len(known) or (known.dtype.kind == "f" and np.isinf(known).any()):
            raise ValueError("Input y contains infinity, or no label that is not NaN")
        return rows, labels, known

    def _predictions(self, X: Any) -> list[Any]:
        check_is_fitted(self)
        return list(self.model_.predict(self._rows(X, reset=False)))

    def _rows(self, X: Any, *, reset: bool) -> list[Row]:
        """A flat list, a Series or an array of texts is one column."""
        if not is_frame(X):
            is_column = not isinstance(X, np.ndarray) or X.dtype.kind in "OUS"
            X = X.toarray() if hasattr(X, "toarray") else X
            X = np.asarray(X, dtype=None if hasattr(X, "__array__") else object)
            X = X[:, np.newaxis] if X.ndim == 1 and is_column else X
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        if not len(X):
            raise ValueError("X has no rows")
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", input_names(self.n_features_in_))
        return [dict(zip(names, row, strict=True)) for row in (frame_rows(X) if is_frame(X) else X)]


class SynthClassifier(ClassifierMixin, _SynthEstimator):  # type: ignore[misc]
    """Where the program fails, or gives none of `classes_`, the prediction is the commonest."""

    def fit(self, X: Any, y: Any) -> Self:
        rows, labels, known = self._examples(X, y)
        check_classification_targets(known.astype(str) if known.dtype == object else known)
        self.classes_, counts = np.unique(known, return_counts=True)
        self.commonest_ = self.classes_[counts.argmax()]
        self._learn(rows, labels, self.commonest_, _name(y))
        return self

    def predict(self, X: Any) -> Any:
        outputs = self._predictions(X)
        places = {to_cell(label): place for place, label in enumerate(self.classes_)}
        commonest = places[to_cell(self.commonest_)]
        return self.classes_[[places.get(to_cell(output), commonest) for output in outputs]]


class SynthRegressor(RegressorMixin, _SynthEstimator):  # type: ignore[misc]
    """Where the program gives no number, the prediction is the median training label."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # it seeks a formula, and not the least squares
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        rows, labels, known = self._examples(X, y)
        self.median_ = float(np.median(known.astype(float)))
        self._learn(rows, labels, self.median_, _name(y))
        return self

    def predict(self, X: Any) -> Any:
        outputs = self._predictions(X)
        return np.array(
            [float(o) if isinstance(o, Real | Decimal) else self.median_ for o in outputs]
        )


def _name(y: Any) -> str:
    return str(getattr(y, "name", None) or "y")
