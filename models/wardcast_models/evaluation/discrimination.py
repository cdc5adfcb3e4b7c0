"""How well a score ranks the rows with an event above those without. Tied scores count half."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def auroc(event: ArrayLike, risk: ArrayLike, weight: ArrayLike | None = None) -> float:
    """The area under the ROC curve, or NaN without both classes."""
    return auroc_global(event, risk, np.zeros(np.shape(event), np.int8), weight)


def auroc_by_time(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None = None
) -> pd.Series:
    """The AUROC among the rows of each time, indexed by time. NaN where a class is lacking."""
    return _by_time(event, risk, time, weight)["auroc"]


def auroc_global(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None = None
) -> float:
    """The mean of each time's AUROC, weighted by the size of its risk set.

    Times that lack a class are left out, and the result is NaN if they all do.
    """
    times = _by_time(event, risk, time, weight).dropna()
    return float(np.average(times["auroc"], weights=times["at_risk"])) if len(times) else np.nan


def _by_time(
    event: ArrayLike, risk: ArrayLike, time: ArrayLike, weight: ArrayLike | None
) -> pd.DataFrame:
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
    scores, rank = np.unique(risk, return_inverse=True)
    ties, tie = np.unique(code * len(scores) + rank, return_inverse=True)
    tie_time = ties // max(len(scores), 1)
    tie_cases = np.bincount(tie, weight * event.astype(float))
    tie_controls = np.bincount(tie, weight * (event == 0))
    cases, controls = np.bincount(tie_time, tie_cases), np.bincount(tie_time, tie_controls)
    earlier = np.cumsum(controls) - controls
    beaten = np.cumsum(tie_controls) - tie_controls / 2 - earlier[tie_time]
    pairs = np.where(cases * controls > 0, cases * controls, np.nan)
    return pd.DataFrame(
        {"auroc": np.bincount(tie_time, tie_cases * beaten) / pairs, "at_risk": cases + controls},
        index=pd.Index(times, name="time"),
    )
