"""Fitted classifiers as plain arrays, which store safely and score without scikit-learn.

Each reads scaled rows, and splits `score(row) - score(zeros)` exactly among the row's columns.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.metrics.pairwise import rbf_kernel

Floats = NDArray[np.float64]


class Classifier(Protocol):
    def score(self, z: Floats) -> Floats: ...

    def contributions(self, z: Floats) -> Floats: ...


@dataclass(frozen=True)
class Linear:
    coefficients: Floats
    intercept: Floats

    def score(self, z: Floats) -> Floats:
        return z @ self.coefficients + self.intercept

    def contributions(self, z: Floats) -> Floats:
        return z * self.coefficients


@dataclass(frozen=True)
class Fourier:
    """An RBF machine on random Fourier features. Unlike support vectors, they are no one's data."""

    frequencies: Floats
    phases: Floats
    coefficients: Floats
    intercept: Floats

    def score(self, z: Floats) -> Floats:
        # Single precision makes the cosine ten times as fast.
        waves = np.cos(z @ self.frequencies + self.phases, dtype=np.float32)
        return waves @ self.coefficients + self.intercept

    def contributions(self, z: Floats) -> Floats:
        """Integrated gradients from the typical row, which have a closed form for cosines."""
        half = (z @ self.frequencies / 2).astype(np.float32)
        mean_slope = -np.sin(half + self.phases, dtype=np.float32) * np.sinc(half / np.pi)
        return z * (mean_slope @ (self.frequencies * self.coefficients).T)


@dataclass(frozen=True)
class SupportVectors:
    """An exact RBF machine. It holds patients' rows, so it serves the study and is never stored."""

    vectors: Floats
    coefficients: Floats
    intercept: Floats
    gamma: float

    def score(self, z: Floats) -> Floats:
        return rbf_kernel(z, self.vectors, gamma=self.gamma) @ self.coefficients + self.intercept

    def contributions(self, z: Floats) -> Floats:
        raise TypeError("An exact RBF machine gives no contributions. Set exact_kernel_rows to 0.")


@dataclass(frozen=True)
class Forest:
    """A random forest, as the bytes of XGBoost's own format."""

    trees: NDArray[np.uint8]

    @cached_property
    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster(model_file=bytearray(self.trees))

    def score(self, z: Floats) -> Floats:
        return self._booster.inplace_predict(z).astype(np.float64)

    def contributions(self, z: Floats) -> Floats:
        rows = xgboost.DMatrix(np.vstack([np.zeros(z.shape[1]), z]))
        paths = self._booster.predict(rows, pred_contribs=True, approx_contribs=True)[:, :-1]
        return paths[1:] - paths[0]


@dataclass(frozen=True)
class Average:
    """The log-odds of the mean of risks, which arrive as log-odds less `centre`."""

    centre: Floats

    def score(self, z: Floats) -> Floats:
        return logit(expit(z + self.centre).mean(axis=1))

    def contributions(self, z: Floats) -> Floats:
        excess = expit(z + self.centre) - expit(self.centre)
        total = excess.sum(axis=1)
        rise = self.score(z) - self.score(np.zeros((1, z.shape[1])))
        return excess * np.divide(rise, total, out=np.zeros_like(rise), where=total != 0)[:, None]


STORABLE = {kind.__name__: kind for kind in (Linear, Fourier, Forest, Average)}
