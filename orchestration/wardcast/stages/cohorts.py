"""Reading a task's rows and features from the warehouse into a cohort."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import numpy as np
import pandas as pd

from wardcast.stages.warehouse import Warehouse
from wardcast.tasks.task import Task
from wardcast_features.views import TASK_VIEWS, labelled_table
from wardcast_models.cohort import UNSEEN, Cohort

FeatureNames = Mapping[str, Sequence[str]]

# All that a model is shown of a row when it scores: nothing that needs hindsight.
SCORING_COLUMNS = ["patient_id", "stay_id", "time", "scored_at"]


def feature_names(warehouse: Warehouse, task: Task) -> dict[str, list[str]]:
    views = TASK_VIEWS[task.name].feature_sets
    return {name: view.columns(warehouse.backend) for name, view in views.items()}


def training_rows(warehouse: Warehouse, task: Task, since: datetime | None = None) -> pd.DataFrame:
    """Settled rows of training patients. Past the task's limit, the engine draws a sample."""
    rows = labelled_table(warehouse.backend, task.name, "train")
    if since:
        rows = rows.filter(rows["scored_at"] >= since)
    limit = warehouse.settings[f"{task.name}_max_training_rows"]
    sample = task.sample(rows, limit, warehouse.settings["seed"])
    return sample.order_by("stay_id", "time").execute()


def training_folds(warehouse: Warehouse, task: Task) -> dict[str, int]:
    """Every patient whom the training rows stand for, with those whose rows were not sampled.

    Left out, such patients would all be free of infection, and would pass for test patients.
    """
    every = labelled_table(warehouse.backend, task.name, "train")
    rows = every.select("patient_id", "fold").distinct().execute()
    return dict(zip(rows["patient_id"], rows["fold"].tolist(), strict=True))


def read_cohort(
    warehouse: Warehouse, task: Task, rows: pd.DataFrame, features: FeatureNames
) -> Cohort:
    views = TASK_VIEWS[task.name].feature_sets
    return Cohort(
        rows=rows,
        features={
            name: views[name].read(warehouse.backend, rows, columns)
            for name, columns in features.items()
        },
        horizon=warehouse.settings[task.horizon_setting],
        signals=task.signals(warehouse.backend, warehouse.settings) if task.signals else None,
    )


def for_scoring(rows: pd.DataFrame, folds: Mapping[str, int]) -> pd.DataFrame:
    fold = rows["patient_id"].map(folds).fillna(UNSEEN).astype(np.int64)
    return rows[SCORING_COLUMNS].assign(fold=fold).reset_index(drop=True)
