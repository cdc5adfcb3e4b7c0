"""What was known of each requested patient at the requested time."""

from collections.abc import Mapping, Sequence

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
from ibis import _
from ibis.backends.sql import SQLBackend
from numpy.typing import NDArray

from wardcast_features.engines import registered
from wardcast_features.requests import Requests
from wardcast_features.views import TASK_VIEWS, feature_table

Columns = dict[str, NDArray[np.float64]]

# Not the rows at risk: those end when a specimen is collected, which gives its result away.
_FEATURE_ROWS = {
    "icu": ("icu_scoring_rows", "icu_stay_id", "landmark_at"),
    "cdi": ("cdi_static", "admission_id", "scored_at"),
}


def latest_readings(backend: SQLBackend, requests: Requests, concepts: Sequence[str]) -> Columns:
    """Each concept's last known reading, while it is within its carry-forward limit."""
    times = requests.moments["at"]
    readings = feature_table(backend, "concept_values").filter(
        _.known_at <= times.iloc[-1], _.valid_until >= times.iloc[0]
    )
    readings = readings.join(_patients(backend, requests), "patient_id")
    columns: Columns = {}
    for concept in concepts:
        # Readings that became known together are ranked as in the ICU covariates.
        own = readings.filter(_.concept == concept).order_by("known_at", "observed_at", "value")
        found = _last_known(
            backend, requests, own.select("patient", "known_at", "valid_until", "value")
        )
        columns[concept] = _placed(
            requests, found, found["value"].where(found["at"] <= found["valid_until"])
        )
    return columns


def scored_features(
    backend: SQLBackend, requests: Requests, task: str, names: Mapping[str, Sequence[str]]
) -> Columns:
    """The named features of each set, from the last scored row.

    A row stands until the next is due or its stay ends, whichever is first.
    """
    stays = feature_table(backend, "stays").filter(_.task == task)
    stays = stays.join(_patients(backend, requests), "patient_id")
    table, stay, time = _FEATURE_ROWS[task]
    rows = feature_table(backend, table).select(stay_id=_[stay], known_at=_[time])
    rows = rows.join(stays, "stay_id").order_by("known_at", "stay_id")
    kept = ["patient", "known_at", "stay_id", "scoring_step_hours", "outcome_ended_at"]
    found = _last_known(backend, requests, rows.select(kept))
    hours_old = (found["at"] - found["known_at"]) / pd.Timedelta(hours=1)
    has_ended = found["at"] >= found["outcome_ended_at"]
    found = found[(hours_old < found["scoring_step_hours"]) & ~has_ended]

    keys = found.rename(columns={"known_at": "scored_at"})
    columns: Columns = {}
    for feature_set, wanted in names.items():
        frame = TASK_VIEWS[task].feature_sets[feature_set].read(backend, keys, wanted, "float64")
        columns |= {name: _placed(requests, found, frame[name]) for name in wanted}
    return columns


def _patients(backend: SQLBackend, requests: Requests) -> ibis.Table:
    identifiers = pa.array(requests.patient_ids, pa.string())
    numbered = {"patient_id": identifiers, "patient": np.arange(len(identifiers))}
    return registered(backend, "wardcast_patients", numbered)


def _last_known(backend: SQLBackend, requests: Requests, facts: ibis.Table) -> pd.DataFrame:
    """Each request beside its patient's last fact so far. `facts` is in order of `known_at`."""
    known = backend.to_pyarrow(facts).to_pandas()
    return pd.merge_asof(requests.moments, known, left_on="at", right_on="known_at", by="patient")


def _placed(requests: Requests, found: pd.DataFrame, values: pd.Series) -> NDArray[np.float64]:
    column = np.full(requests.count, np.nan)
    column[found["position"].to_numpy()] = values.to_numpy(np.float64)
    return column
