"""Turning a model's score into a risk at the true prevalence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from wardcast_models.cohort import Cohort

_SMALLEST_RISK = 1e-7


def log_odds(risk: NDArray[np.floating]) -> NDArray[np.float64]:
    return logit(np.clip(np.asarray(risk, dtype=np.float64), _SMALLEST_RISK, 1 - _SMALLEST_RISK))


@dataclass(frozen=True)
class Calibrator:
    """Platt's logistic map from a score on the real line to a risk."""

    intercept: float
    slope: float

    @classmethod
    def fit(
        cls,
        score: NDArray[np.floating],
        event: NDArray[np.bool_],
        weight: NDArray[np.floating] | None = None,
    ) -> "Calibrator":
        # Standardised, so that the penalty, which only stops separation, means the same always.
        centre, spread = float(np.mean(score)), float(np.std(score)) or 1.0
        model = LogisticRegression(C=100.0, solver="newton-cholesky", tol=1e-8)
        model.fit(((score - centre) / spread)[:, None], event, sample_weight=weight)
        slope = float(model.coef_[0, 0]) / spread
        if slope <= 0:
            # A score no better than chance says nothing; reversing it would invent a signal.
            return cls(float(logit(np.average(event, weights=weight))), 0.0)
        return cls(float(model.intercept_[0]) - slope * centre, slope)

    def risk(self, score: NDArray[np.floating]) -> NDArray[np.float64]:
        return expit(self.intercept + self.slope * np.asarray(score, dtype=np.float64))


def calibrate_folds(score: NDArray[np.floating], cohort: Cohort) -> dict[int, Calibrator]:
    """For each fold, a calibrator fitted on the out-of-fold scores of the other folds."""
    event, weight = cohort.rows["event"].to_numpy(bool), cohort.rows["weight"].to_numpy(float)
    calibrators = {}
    for fold in np.unique(cohort.folds).tolist():
        others = cohort.folds != fold
        calibrators[fold] = Calibrator.fit(score[others], event[others], weight[others])
    return calibrators
