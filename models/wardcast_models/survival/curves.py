"""Predicted and observed cumulative incidence of infection, by quartile of the predictor."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from lifelines import AalenJohansenFitter

from wardcast_models.survival.stack import Floats
from wardcast_models.survival.training import INFECTION, FoldModel

_POINTS = 25  # hourly at the default horizon


def incidence_curves(
    models: Mapping[int, FoldModel],
    predictors: Mapping[int, Floats],
    rows: pd.DataFrame,
    horizon: float,
) -> pd.DataFrame:
    """`predictors` has, for each fold, the linear predictors of its rows in the order of `rows`."""
    ahead = np.linspace(0, horizon, _POINTS)
    time = rows["time"].to_numpy(np.float64)
    predictor, predicted = np.empty(len(rows)), np.empty((len(rows), _POINTS), np.float32)
    for fold, model in models.items():
        held_out = (rows["fold"] == fold).to_numpy()
        predictor[held_out] = predictors[fold][:, 0]
        predicted[held_out] = model.incidence(predictors[fold], time[held_out], ahead)[:, :, 0]
    share = pd.Series(predictor).groupby(time).rank(pct=True)
    groups = pd.DataFrame({"hour": time, "quartile": np.ceil(4 * share).astype(np.int64)})
    duration, status = rows["exit_time"].to_numpy(np.float64) - time, rows["status"].to_numpy()
    frames = [
        pd.DataFrame(
            {
                "landmark_hour": hour,
                "quartile": quartile,
                "hours_ahead": ahead,
                "predicted": predicted[members].mean(axis=0, dtype=np.float64),
                "observed": _aalen_johansen(duration[members], status[members], ahead),
                "at_risk": len(members),
            }
        )
        for (hour, quartile), members in sorted(
            groups.groupby(["hour", "quartile"]).indices.items()
        )
    ]
    return pd.concat(frames, ignore_index=True)


def _aalen_johansen(duration: Floats, status: np.ndarray, ahead: Floats) -> Floats:
    if not (status == INFECTION).any():
        return np.zeros(len(ahead))
    # lifelines jitters tied times, which would put censoring at the horizon before events there.
    # Ranks that order each tie as infection, other exit, censoring give the exact estimate.
    times, rank = np.unique(duration, return_inverse=True)
    place = np.select([status == INFECTION, status > 0], [1, 2], 3)
    moments, counts = np.unique(3 * rank + place, return_counts=True)
    fitter = AalenJohansenFitter(calculate_variance=False)
    fitter.fit(moments, moments % 3, event_of_interest=1, weights=counts)
    curve = fitter.cumulative_density_.iloc[:, 0]
    return curve.asof(3.0 * np.searchsorted(times, ahead, "right")).to_numpy()
