"""Ridge logistic regression by Newton's method. It only points the way to short weights."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any  # of NumPy

NEWTON_STEPS, HALVINGS = 25, 8
CONVERGED = 0.01  # nats
COPY = 0.95  # a column is none of its own if the others explain this share of it
FREE = 1e-6  # the ridge of the constant


class Regression:
    """The first column of the design is constant. Each row counts `counts` times."""

    def __init__(self, wanted: Array, counts: Array, spend: Callable[[float], None]) -> None:
        self.wanted, self.counts, self._spend = wanted, counts, spend
        self.design = np.ones((len(wanted), 1))
        self.weights, self._ridges = np.zeros(1), np.array([FREE])
        self.fit()

    def add(self, column: Array, ridge: float) -> None:
        self.design = np.column_stack([self.design, column])
        self.weights, self._ridges = np.append(self.weights, 0), np.append(self._ridges, ridge)

    def drop(self, position: int) -> None:
        """Positions count from the first column that was added."""
        self.design = np.delete(self.design, position + 1, axis=1)
        self.weights = np.delete(self.weights, position + 1)
        self._ridges = np.delete(self._ridges, position + 1)

    def loss(self, odds: Array) -> float:
        """In nats, of these log-odds."""
        return float(self.counts @ (np.logaddexp(0, odds) - self.wanted * odds))

    def fit(self) -> None:
        cost = self._cost(self.weights)
        for _ in range(NEWTON_STEPS):
            self._spend(80 + self.design.size * 0.01 + len(self.design) * 0.06)
            chances = (1 + np.tanh(self.design @ self.weights / 2)) / 2
            self.residuals = self.counts * (self.wanted - chances)
            self.spreads = self.counts * chances * (1 - chances)
            curvature = (self.design.T * self.spreads) @ self.design + np.diag(self._ridges)
            self._covariance = np.linalg.inv(curvature)
            slope = self.design.T @ self.residuals - self._ridges * self.weights
            step = self._covariance @ slope
            if step @ slope < CONVERGED:
                return
            for _ in range(HALVINGS):
                if (lower := self._cost(self.weights + step)) < cost:
                    break
                step /= 2
            self.weights, cost = self.weights + step, lower

    def gains(self, columns: Array, ridge: float) -> Array:
        """The nats that adding each of these would save, by Rao's score statistic."""
        self._spend(40 + columns.size * (0.015 + 0.001 * len(self.weights)))
        shared = (self.design.T * self.spreads) @ columns
        explained = (shared * (self._covariance @ shared)).sum(axis=0)
        novelty = np.maximum(self.spreads @ columns**2 - explained, 0)
        gains = (self.residuals @ columns) ** 2 / (2 * (novelty + ridge))
        # Under a ridge, a copy of a column would seem to gain too.
        centred = columns - columns.mean(axis=0)
        known = ((np.linalg.qr(self.design)[0].T @ centred) ** 2).sum(axis=0)
        return np.where(known < COPY * (centred**2).sum(axis=0), gains, 0)

    def worths(self) -> Array:
        """The nats that dropping each added column would lose, by Wald's statistic."""
        return (self.weights**2 / (2 * np.diag(self._covariance)))[1:]

    def _cost(self, weights: Array) -> float:
        return self.loss(self.design @ weights) + float(self._ridges @ weights**2) / 2
