"""Hospital-onset C. difficile within the horizon, at each midnight."""

from typing import Self

import pandas as pd
from sklearn.metrics import roc_auc_score

from wardcast.settings import Settings
from wardcast.tasks.samples import events_first
from wardcast.tasks.task import Listed, Task
from wardcast_models.boosting import Boosted
from wardcast_models.crest import FirstOrder, Lasso, SecondOrder


class Static(FirstOrder):
    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls("static")


class Dynamic(FirstOrder):
    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls("aligned")


class Temporal(FirstOrder):
    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls("synopsis")


class ShallowBoosted(Boosted):
    """A few hundred cases cannot support deep trees, nor one slice of them an early stop."""

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(max_depth=2, learning_rate=0.1, bags=3, controls_per_event=10, max_bin=32)


def _merit(rows: pd.DataFrame, risk: pd.Series) -> float:
    return float(roc_auc_score(rows["event"], risk, sample_weight=rows["weight"]))


TASK = Task(
    name="cdi",
    models=(
        Listed("static", Static),
        Listed("dynamic", Dynamic),
        Listed("temporal", Temporal),
        Listed("crest", SecondOrder, needs=("static", "dynamic", "temporal")),
        Listed("lasso", Lasso),
        Listed("xgboost", ShallowBoosted),
    ),
    merit=_merit,
    sample=events_first,
    horizon_setting="cdi_horizon_days",
    defining_settings=(
        "cdi_hospital_onset_day",
        "cdi_duplicate_days",
        "cdi_antibiotic_history_days",
        "pre_admission_hours",
    ),
)
