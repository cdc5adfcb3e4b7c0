"""How well a score ranks the rows with an event above those without. Tied scores count half."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wardcast_models.evaluation.ranking import Ranking, risk_set_mean


def auroc(event: ArrayLike, risk: ArrayLike, weight: ArrayLike | None = None) -> float:
    """The area under the ROC curve, or NaN without both classes."""
    return auroc_global(event, risk, np.zeros(np.shape(event), np.int8), weight)


def auroc_by_time(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None = None
) -> pd.Series:
    """The AUROC among the rows of each time, indexed by time. NaN where a class is lacking."""
    times, area, _ = _by_time(event, risk, time, weight)
    return pd.Series(area[:, 0], pd.Index(times, name="time"), name="auroc")


def auroc_global(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None = None
) -> float:
    """The mean of each time's AUROC, weighted by the size of its risk set.

    Times that lack a class are left out, and the result is NaN if they all do.
    """
    _, area, at_risk = _by_time(event, risk, time, weight)
    return risk_set_mean(area, at_risk).item()


def _by_time(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None
) -> tuple[NDArray, NDArray, NDArray]:
    event, risk, time = np.asarray(event), np.asarray(risk, float), np.asarray(time)
    weight = np.ones(len(event)) if weight is None else np.asarray(weight, float)
    if event.ndim != 1 or not event.shape == risk.shape == time.shape == weight.shape:
        raise ValueError("event, risk, time and weight must be flat and of one length.")
    if not np.isin(event, (0, 1)).all():
        raise ValueError("event must be true or false. Leave out rows whose outcome is unknown.")
    if np.isnan(risk).any() or pd.isna(time).any():
        raise ValueError("risk or time has missing values. Leave out the rows without a score.")
    if not (np.isfinite(weight) & (weight >= 0)).all():
        raise ValueError("weight must be finite and not negative.")

    code, times = pd.factorize(time, sort=True)
    # Nothing is resampled here, so all rows can pass as one patient's, drawn once.
    ranking = Ranking(event.astype(bool), risk, weight, code, np.zeros_like(code), (len(times), 1))
    area, at_risk = ranking.auroc(np.ones((1, 1)))
    return times, area, at_risk
