"""synth as a scikit-learn estimator. Import it from here, so that scikit-learn stays optional."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from synth.api import learn
from synth.datasets.python_values import frame_rows, input_names, is_frame, is_missing, to_cell

__all__ = ["SynthClassifier", "SynthRegressor"]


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
        tags.input_tags.string = tags.input_tags.allow_nan = tags.input_tags.categorical = True
        return tags

    def _learn(self, X: Any, y: Any) -> None:
        check_consistent_length(X, y)
        rows = list(self._rows(X, reset=True))
        target = str(getattr(y, "name", None) or "y")
        if not rows:
            raise ValueError("X has no rows")
        while target in rows[0]:
            target += "_"
        labels = column_or_1d(y)
        labelled = [row | {target: label} for row, label in zip(rows, labels, strict=True)]
        self.model_ = learn(labelled, target=target, **self.get_params(deep=False))

    def _predictions(self, X: Any) -> list[Any]:
        check_is_fitted(self)
        return list(self.model_.predict(list(self._rows(X, reset=False))))

    def _rows(self, X: Any, *, reset: bool) -> Iterator[dict[str, Any]]:
        if not is_frame(X):
            X = X.toarray() if hasattr(X, "toarray") else X
            X = np.asarray(X, dtype=None if isinstance(X, np.ndarray) else object)
            X = X[:, np.newaxis] if X.ndim == 1 else X
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", input_names(self.n_features_in_))
        rows = frame_rows(X) if is_frame(X) else X
        return (dict(zip(names, row, strict=True)) for row in rows)


class SynthClassifier(ClassifierMixin, _SynthEstimator):  # type: ignore[misc]
    """For classes, and for any output that is right or wrong, such as text.

    Where the program fails, the prediction is the commonest training label.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self._learn(X, y)
        labels = np.ravel(y)
        labels = labels[[not is_missing(label) for label in labels]]
        self.classes_, counts = np.unique(labels, return_counts=True)
        self.commonest_ = self.classes_[counts.argmax()]
        return self

    def predict(self, X: Any) -> Any:
        known = {to_cell(label): label for label in self.classes_}
        outputs = self._predictions(X)
        labels = [self.commonest_ if o is None else known.get(to_cell(o), o) for o in outputs]
        return np.array(labels, dtype=object if self.classes_.dtype == object else None)


class SynthRegressor(RegressorMixin, _SynthEstimator):  # type: ignore[misc]
    """For numbers. Where the program gives none, the prediction is NaN."""

    def fit(self, X: Any, y: Any) -> Self:
        self._learn(X, y)
        return self

    def predict(self, X: Any) -> Any:
        outputs = self._predictions(X)
        return np.array([np.nan if o is None or isinstance(o, str) else float(o) for o in outputs])
