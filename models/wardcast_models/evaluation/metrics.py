"""Accuracy, calibration and usefulness, each as its estimate and bootstrap replicates."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from wardcast_models.calibration import log_odds
from wardcast_models.evaluation.bootstrap import Draws, ratio
from wardcast_models.evaluation.sample import Sample

THRESHOLDS = (
    np.array([1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 500])
    / 1000
)
"""Risks at which a ward might act, closest where the risks of rare infections lie."""


def accuracy(sample: Sample) -> dict[str, Draws]:
    """Each group's Brier score, and its mean risk beside its event rate."""
    rows, events, predicted, error = sample.totals(
        np.ones(len(sample.risk)), sample.event, sample.risk, _squared_error(sample)
    )
    return {
        "brier": ratio(error, rows),
        "event_rate": ratio(events, rows),
        "mean_risk": ratio(predicted, rows),
        "predicted_over_observed": ratio(predicted, events),
    }


def brier_parts(sample: Sample) -> tuple[Draws, Draws]:
    """Each group's weighted squared error, and its number of rows, those of no weight included.

    A replicate's rows are scaled with its weight, as weights estimated afresh would add up to them.
    """
    error, weight = sample.totals(sample.weight * _squared_error(sample), sample.weight)
    return error, np.bincount(sample.group)[:, None] * ratio(weight, weight[:, :1])


def calibration_slope(sample: Sample) -> Draws:
    """The slope of a logistic regression of the event on the log odds of the risk.

    Replicates take one Newton step from the estimate instead of a fit each, which needs only sums.
    """
    score, event = log_odds(sample.risk), sample.event
    cases, controls = score[event], score[~event]
    lowest = max(cases.min(initial=np.inf), controls.min(initial=np.inf))
    highest = min(cases.max(initial=-np.inf), controls.max(initial=-np.inf))
    if lowest >= highest:
        # Without an overlap of the two classes the likelihood has no maximum.
        return np.full_like(sample.totals(event)[0], np.nan)
    spread = score.std()
    score = (score - score.mean()) / spread
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    fitted = fit.fit(score[:, None], event).predict_proba(score[:, None])[:, 1]
    residual, variance = event - fitted, fitted * (1 - fitted)
    events, u0, u1, i00, i01, i11 = sample.totals(
        event, residual, residual * score, variance, variance * score, variance * score**2
    )
    step = ratio(i00 * u1 - i01 * u0, i00 * i11 - i01**2)
    return np.where(events > 0, (fit.coef_.item() + step) / spread, np.nan)


def risk_tenths(risk: NDArray[np.float64]) -> NDArray[np.integer]:
    """The tenth of the rows, from 1 to 10, that each risk lies in. Equal risks stay together."""
    return 1 + np.searchsorted(np.quantile(risk, np.arange(1, 10) / 10), risk)


def net_benefit(sample: Sample) -> dict[str, Draws]:
    """At each of `THRESHOLDS`, the benefit of acting on risks at or above it, and on everyone.

    It is true positives less false positives times the threshold's odds, per row.
    """
    reached = np.searchsorted(THRESHOLDS, sample.risk, side="right")
    bands = replace(sample, group=reached, labels=np.append(0, THRESHOLDS))
    by_band = bands.totals(sample.event, ~sample.event)
    cases, controls = np.cumsum(by_band[:, ::-1], axis=1)[:, ::-1]
    odds, rows = (THRESHOLDS / (1 - THRESHOLDS))[:, None], cases[0] + controls[0]
    return {
        "net_benefit": ratio(cases[1:] - odds * controls[1:], rows),
        "net_benefit_of_all": ratio(cases[0] - odds * controls[0], rows),
    }


def _squared_error(sample: Sample) -> NDArray[np.float64]:
    return (sample.event - sample.risk) ** 2
