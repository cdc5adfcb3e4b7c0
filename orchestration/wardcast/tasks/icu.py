"""ICU-acquired infection within the horizon, at each landmark."""

import pandas as pd
import pyarrow as pa
from ibis.backends.sql import SQLBackend

from wardcast.settings import Settings
from wardcast.tasks.samples import whole_patients
from wardcast.tasks.task import Listed, Task
from wardcast_features.signals import WarehouseSignals
from wardcast_features.views import feature_table
from wardcast_models.ensemble import Ensemble
from wardcast_models.evaluation.discrimination import auroc_global
from wardcast_models.icu_boosting import IcuBoosted
from wardcast_models.network.deep_supermodel import DeepSupermodel
from wardcast_models.network.model import VitalSignNetwork
from wardcast_models.survival.supermodel import Supermodel


def _merit(rows: pd.DataFrame, risk: pd.Series) -> float:
    return auroc_global(rows["event"].to_numpy(), risk.to_numpy(), rows["time"].to_numpy())


def _signals(backend: SQLBackend, _settings: Settings) -> WarehouseSignals:
    return WarehouseSignals(
        feature_table(backend, "icu_signals"), feature_table(backend, "icu_signals_format")
    )


TASK = Task(
    name="icu",
    models=(
        Listed("lmcr", Supermodel),
        Listed("cnn", VitalSignNetwork, is_risk=False, reads_signals=True),
        Listed("deep_lmcr", DeepSupermodel, needs=("cnn",)),
        Listed("xgboost", IcuBoosted),
        Listed("ensemble", Ensemble),
    ),
    merit=_merit,
    sample=whole_patients,
    horizon_setting="icu_horizon_hours",
    defining_settings=(
        "icu_first_landmark_hour",
        "icu_landmark_step_hours",
        "icu_acquired_after_hours",
        "antimicrobial_free_hours",
        "culture_before_course_hours",
        "culture_after_course_hours",
        "pre_admission_hours",
    ),
    signals=_signals,
    details={
        "has_signals": pa.bool_(),
        "salient_start_hour": pa.float64(),
        "salient_end_hour": pa.float64(),
        "salient_class": pa.int64(),
    },
)
