"""The ICU's boosted model, made for few infections and many overlapping features."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray

from wardcast_models.boosting import Boosted
from wardcast_models.cohort import Cohort
from wardcast_models.sampling import count_cases, thin_controls

_NEAR_MISS_CREDIT = 0.5
_NEAR_MISS_FADES_IN_HORIZONS = 3
_CONTROLS_PER_EVENT = 8
_ROUNDS_PER_ROOT_CASE = 20


def graded_outcome(cohort: Cohort) -> NDArray[np.float64]:
    """1 for an onset within the horizon, and a fading share of that for one after it.

    A patient whose infection comes in 30 h looks much like one whose comes in 20 h. To call the
    first a plain negative would teach the trees against the second.
    """
    rows = cohort.rows
    horizons_late = (rows["onset_time"] - rows["time"]).to_numpy(float) / cohort.horizon - 1
    credit = _NEAR_MISS_CREDIT * np.exp(-horizons_late / _NEAR_MISS_FADES_IN_HORIZONS)
    return np.where(rows["event"].to_numpy(bool), 1.0, np.nan_to_num(credit))


class IcuBoosted(Boosted):
    """Trees that each see a tenth of the features, fitted to `graded_outcome`.

    The number of trees follows the number of cases, since stopping early would take a fifth of
    them from the fit. Calibration is to the real outcome, so the result is a risk in the horizon.
    """

    def __init__(self) -> None:
        super().__init__(
            max_depth=5,
            learning_rate=0.04,
            min_child_weight=10,
            reg_lambda=50,
            subsample=0.6,
            colsample_bytree=0.1,
            max_bin=16,
            controls_per_event=np.inf,
        )

    def fit(self, cohort: Cohort) -> Self:
        target = graded_outcome(cohort)
        # Near misses are as scarce as events, so thinning must spare them too.
        rows = cohort.rows.assign(target=target, event=target > 0)
        thinned = thin_controls(replace(cohort, rows=rows), _CONTROLS_PER_EVENT)
        rows = thinned.rows.assign(event=thinned.rows["target"] == 1)
        return super().fit(replace(thinned, rows=rows))

    def _fit_bags(self, x: NDArray[np.float32], rows: pd.DataFrame) -> list[xgboost.Booster]:
        target, weight = rows["target"].to_numpy(), rows["weight"].to_numpy(float)
        training = xgboost.QuantileDMatrix(x, target, max_bin=self.max_bin)
        training.set_weight(weight)
        settings = self.tree_settings | {
            "objective": "binary:logistic",
            "max_bin": self.max_bin,
            "base_score": np.average(target, weights=weight),
        }
        rounds = min(self.max_rounds, round(_ROUNDS_PER_ROOT_CASE * count_cases(rows) ** 0.5))
        return [xgboost.train(settings, training, rounds)]
