"""Each task's scoring rows and feature sets, as training, scoring and analysts all read them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import ibis
import numpy as np
import pandas as pd
from ibis import _
from ibis.backends.sql import SQLBackend

_KEYS = {
    "patient_id",
    "admission_id",
    "icu_stay_id",
    "landmark_hour",
    "landmark_at",
    "hospital_day",
    "scored_at",
}


def is_predictor(column: str) -> bool:
    """False for keys, bookkeeping and every column that needs hindsight."""
    needs_hindsight = column in ("outcome", "exit_hour") or column.startswith("outcome_")
    return not (needs_hindsight or column.startswith("_") or column in _KEYS)


def feature_table(backend: SQLBackend, name: str) -> ibis.Table:
    return backend.table(name, database="features")


class FeatureView(Protocol):
    def columns(self, backend: SQLBackend) -> list[str]:
        """The names of the view's features."""

    def read(self, backend: SQLBackend, rows: pd.DataFrame) -> pd.DataFrame:
        """Float32 features for rows of `stay_id` and `scored_at`, in their order."""


def numbered_requests(rows: pd.DataFrame) -> ibis.Table:
    keys = rows[["stay_id", "scored_at"]].assign(position=np.arange(len(rows)))
    schema = {"stay_id": "string", "scored_at": "timestamp", "position": "int64"}
    return ibis.memtable(keys, schema=schema).rename("_{name}")


@dataclass(frozen=True)
class WideView:
    """A table with one row per scoring time and one column per feature."""

    table: str
    stay_column: str
    time_column: str

    def columns(self, backend: SQLBackend) -> list[str]:
        return sorted(filter(is_predictor, feature_table(backend, self.table).columns))

    def read(self, backend: SQLBackend, rows: pd.DataFrame) -> pd.DataFrame:
        table, names = feature_table(backend, self.table), self.columns(backend)
        requests = numbered_requests(rows)
        matches = [
            requests["_stay_id"] == table[self.stay_column],
            requests["_scored_at"] == table[self.time_column],
        ]
        found = requests.join(table, matches).select(
            "_position", *(table[name].cast("float32").name(name) for name in names)
        )
        values = backend.to_pyarrow(found)
        positions = values["_position"].to_numpy()
        matrix = np.full((len(rows), len(names)), np.nan, dtype=np.float32, order="F")
        for index, name in enumerate(names):
            matrix[positions, index] = values[name].to_numpy()
        return pd.DataFrame(matrix, columns=names, copy=False)


@dataclass(frozen=True)
class TaskViews:
    """`rows` gives every scoring time: patient_id, admission_id, stay_id, time and scored_at, with
    outcome, event, exit_time and is_labelled (in the cohort, with an outcome that cannot change).
    """

    rows: Callable[[SQLBackend], ibis.Table]
    feature_sets: Mapping[str, FeatureView]


def _icu_rows(backend: SQLBackend) -> ibis.Table:
    return feature_table(backend, "icu_scoring_rows").select(
        "patient_id",
        "admission_id",
        "outcome",
        stay_id=_.icu_stay_id,
        time=_.landmark_hour,
        scored_at=_.landmark_at,
        event=_.outcome == "infection",
        exit_time=_.exit_hour,
        is_labelled=_.outcome_in_cohort & _.outcome_is_settled,
    )


TASK_VIEWS = {
    "icu": TaskViews(
        _icu_rows, {"covariates": WideView("icu_scoring_rows", "icu_stay_id", "landmark_at")}
    ),
}


def labelled_rows(backend: SQLBackend, task: str, split: str) -> pd.DataFrame:
    """The rows of one split (`train` or `test`) that may be learnt from or judged, with `fold`."""
    splits = feature_table(backend, "patient_splits").filter(_.split == split)
    rows = TASK_VIEWS[task].rows(backend).filter(_.is_labelled).join(splits, "patient_id")
    return backend.to_pandas(rows.drop("is_labelled", "split").order_by("stay_id", "time"))
