"""Each task's scoring rows and feature sets, as training, scoring and analysts all read them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
from ibis import _
from ibis.backends.sql import SQLBackend
from numpy.typing import NDArray

from wardcast_features.engines import batches, part_holding, registered

_BATCH_VALUES = 2_000_000
_KEYS = {
    "patient_id",
    "admission_id",
    "icu_stay_id",
    "landmark_hour",
    "landmark_at",
    "hospital_day",
    "scored_at",
    "concept",
}


def is_predictor(column: str) -> bool:
    """False for keys, bookkeeping and every column that needs hindsight."""
    needs_hindsight = column in ("outcome", "exit_hour") or column.startswith("outcome_")
    return not (needs_hindsight or column.startswith("_") or column in _KEYS)


def feature_table(backend: SQLBackend, name: str) -> ibis.Table:
    return backend.table(name, database="features")


class FeatureView(Protocol):
    @property
    def table(self) -> str:
        """The table of the features schema that it reads."""

    @property
    def stay_column(self) -> str:
        """That table's name for `stay_id`."""

    def columns(self, backend: SQLBackend) -> list[str]:
        """The names of the view's features."""

    def read(
        self,
        backend: SQLBackend,
        rows: pd.DataFrame,
        names: Sequence[str] | None = None,
        dtype: str = "float32",
    ) -> pd.DataFrame:
        """Features (all, unless named) for rows of `stay_id` and `scored_at`, in their order."""


def _matching(
    backend: SQLBackend, table: ibis.Table, stay: str, time: str, rows: pd.DataFrame
) -> ibis.Table:
    """The table's rows for each request, with the request's `_position`."""
    keys = {
        "_stay_id": pa.array(rows["stay_id"], pa.string()),
        "_scored_at": pa.array(rows["scored_at"], pa.timestamp("us")),
        "_position": np.arange(len(rows)),
    }
    requests = registered(backend, "wardcast_requests", keys)
    table = part_holding(backend, table, stay, requests["_stay_id"])
    matches = [table[stay] == requests["_stay_id"], table[time] == requests["_scored_at"]]
    return table.join(requests, matches)


def _blocks(
    backend: SQLBackend, found: ibis.Table, keys: Sequence[str], names: Sequence[str], dtype: str
) -> Iterator[tuple[tuple[NDArray[np.int64], ...], NDArray[np.floating]]]:
    """Stream the keys and a matrix of the named columns, so that no result is held twice."""
    selected = found.select(*keys, *(found[name].cast(dtype).name(name) for name in names))
    for batch in batches(backend, selected, _BATCH_VALUES // len(names)):
        values = batch.select(list(names)).to_tensor(null_to_nan=True).to_numpy()
        yield tuple(batch[key].to_numpy() for key in keys), values


@dataclass(frozen=True)
class WideView:
    """A table with one row per scoring time and one column per feature."""

    table: str
    stay_column: str
    time_column: str

    def columns(self, backend: SQLBackend) -> list[str]:
        return sorted(filter(is_predictor, feature_table(backend, self.table).columns))

    def read(
        self,
        backend: SQLBackend,
        rows: pd.DataFrame,
        names: Sequence[str] | None = None,
        dtype: str = "float32",
    ) -> pd.DataFrame:
        names = names or self.columns(backend)
        table = feature_table(backend, self.table)
        found = _matching(backend, table, self.stay_column, self.time_column, rows)
        matrix = np.full((len(rows), len(names)), np.nan, dtype)
        for places, values in _blocks(backend, found, ["_position"], names, dtype):
            matrix[places] = values
        return pd.DataFrame(matrix, columns=names, copy=False)


@dataclass(frozen=True)
class LongView:
    """A table with one row per admission, scoring time and concept, read as CONCEPT__COLUMN.

    A concept has no row before its first reading. Its columns are then missing, or take their
    value from `without_readings`.
    """

    table: str
    without_readings: Mapping[str, float] = field(default_factory=dict)
    stay_column: str = "admission_id"

    def columns(self, backend: SQLBackend) -> list[str]:
        concepts = backend.to_pyarrow(feature_table(backend, "concepts")["concept"]).to_pylist()
        measures = filter(is_predictor, feature_table(backend, self.table).columns)
        return _wide_names(sorted(concepts), list(measures))

    def read(
        self,
        backend: SQLBackend,
        rows: pd.DataFrame,
        names: Sequence[str] | None = None,
        dtype: str = "float32",
    ) -> pd.DataFrame:
        names = list(names or self.columns(backend))
        concepts = list(dict.fromkeys(name.partition("__")[0] for name in names))
        measures = list(dict.fromkeys(name.partition("__")[2] for name in names))
        numbered = {"concept": concepts, "_concept": np.arange(len(concepts))}
        numbers = registered(backend, "wardcast_concepts", numbered)
        table = feature_table(backend, self.table)
        found = _matching(backend, table, self.stay_column, "scored_at", rows)
        found = found.join(numbers, "concept")

        # One concept's columns lie together, so each long row is one short copy.
        matrix = np.empty((len(rows), len(concepts), len(measures)), dtype)
        matrix[:] = [self.without_readings.get(measure, np.nan) for measure in measures]
        for places, values in _blocks(backend, found, ["_position", "_concept"], measures, dtype):
            matrix[places] = values
        columns = _wide_names(concepts, measures)
        frame = pd.DataFrame(matrix.reshape(len(rows), len(columns)), columns=columns, copy=False)
        return frame if columns == names else frame[names]


def _wide_names(concepts: Sequence[str], measures: Sequence[str]) -> list[str]:
    return [f"{concept}__{measure}" for concept in concepts for measure in measures]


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
        onset_time=_.landmark_hour + _.outcome_onset_at.delta(_.landmark_at, unit="second") / 3600,
        is_labelled=_.outcome_in_cohort & _.outcome_is_settled,
    )


def _cdi_rows(backend: SQLBackend) -> ibis.Table:
    return feature_table(backend, "cdi_days").select(
        "patient_id",
        "admission_id",
        "outcome",
        "scored_at",
        stay_id=_.admission_id,
        time=_.hospital_day,
        event=_.outcome == "cdi",
        exit_time=_.outcome_exit_day,
        is_labelled=_.outcome_is_settled & (_.outcome != "censored"),
    )


_NO_READINGS = dict.fromkeys(["readings", "readings_per_day", "increases", "decreases"], 0)

TASK_VIEWS = {
    "icu": TaskViews(
        _icu_rows,
        {
            "covariates": WideView("icu_scoring_rows", "icu_stay_id", "landmark_at"),
            "windows": WideView("icu_windows", "icu_stay_id", "landmark_at"),
        },
    ),
    "cdi": TaskViews(
        _cdi_rows,
        {
            "static": WideView("cdi_static", "admission_id", "scored_at"),
            "aligned": LongView("cdi_aligned"),
            "synopsis": LongView("cdi_synopsis", _NO_READINGS | {"missing_day_share": 1}),
        },
    ),
}


def labelled_table(backend: SQLBackend, task: str, split: str) -> ibis.Table:
    """The rows of one split (`train` or `test`) that may be learnt from or judged, with `fold`."""
    splits = feature_table(backend, "patient_splits").filter(_.split == split)
    rows = TASK_VIEWS[task].rows(backend).filter(_.is_labelled).join(splits, "patient_id")
    rows = rows.filter(_.trains_before.isnull() | (_.scored_at < _.trains_before))
    return rows.drop("is_labelled", "split", "trains_before")


def labelled_rows(backend: SQLBackend, task: str, split: str) -> pd.DataFrame:
    return backend.to_pandas(labelled_table(backend, task, split).order_by("stay_id", "time"))
