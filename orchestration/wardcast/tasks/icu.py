"""ICU-acquired infection within the horizon, at each landmark."""

import pandas as pd

from wardcast.tasks.task import Listed, Task
from wardcast_models.evaluation.discrimination import auroc_global
from wardcast_models.survival.supermodel import Supermodel


def _merit(rows: pd.DataFrame, risk: pd.Series) -> float:
    return auroc_global(rows["event"].to_numpy(), risk.to_numpy(), rows["time"].to_numpy())


TASK = Task(
    name="icu",
    models=(Listed("lmcr", Supermodel),),
    merit=_merit,
    horizon_setting="icu_horizon_hours",
    defining_settings=("icu_first_landmark_hour", "icu_landmark_step_hours"),
)
