"""The landmark super-dataset beside a pandas build with `merge_asof`, from memory to memory.

pandas makes the rows, outcomes, latest values and 24 h means. wardcast's time also includes its
device and drug covariates.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.comparison import HEADINGS, show, timed
from benchmarks.in_memory import ModelsInMemory
from benchmarks.simulated_site import build_site
from wardcast.simulator import Hospital
from wardcast.site import Site

MODELS = [
    "intermediate.int_icu_scoring_times",
    "intermediate.int_icu_reading_blocks",
    "intermediate.int_icu_monitor_hours",
    "intermediate.int_icu_latest_values",
    "intermediate.int_icu_vital_means",
    "intermediate.int_icu_care",
    "intermediate.int_icu_antimicrobial_exposure",
    "features.icu_scoring_rows",
    "features.icu_landmarks",
]
STAYS = """
    select stays.*, onset_at, as_of
    from intermediate.int_icu_stays as stays
    left join marts.icu_infections using (icu_stay_id)
    cross join staging.data_clock
"""
SIGNS = ["heart_rate", "mean_arterial_pressure", "pulse_pressure", "spo2", "respiratory_rate"]
KEYS = ["icu_stay_id", "landmark_hour"]
DAY = np.timedelta64(24, "h")


def landmark_rows(stays: pd.DataFrame) -> pd.DataFrame:
    rows = stays.merge(pd.DataFrame({"landmark_hour": range(48, 241, 8)}), how="cross")
    rows["at"] = rows["entered_at"] + pd.to_timedelta(rows["landmark_hour"], "h").dt.as_unit("us")
    has_ended = rows[["onset_at", "exited_at"]].min(axis=1) <= rows["at"]
    rows = rows[~has_ended & (rows["at"] <= rows["as_of"])].sort_values("at", ignore_index=True)
    horizon = rows["at"] + DAY
    rows["outcome"] = np.select(
        [rows["onset_at"] <= horizon, rows["exited_at"] <= horizon, horizon <= rows["as_of"]],
        ["infection", rows["exit_reason"], "none"],
        "censored",
    )
    return rows


def with_pandas(readings: pd.DataFrame, stays: pd.DataFrame) -> pd.DataFrame:
    rows = landmark_rows(stays)
    rows["patient"], patients = pd.factorize(rows["patient_id"])
    span = rows.groupby("patient")["at"].agg(["min", "max"])
    patient = patients.get_indexer(readings["patient_id"])
    # Sorting costs most, so readings that no landmark can see are dropped first.
    is_seen = (patient >= 0) & (readings["known_at"] <= span["max"].to_numpy()[patient])
    is_seen &= readings["valid_until"] >= span["min"].to_numpy()[patient]
    seen = readings.loc[is_seen, ["concept", "value", "observed_at", "known_at", "valid_until"]]
    now = rows[["patient", "at"]]
    as_of = partial(pd.merge_asof, left_on="at", right_on="known_at", by="patient")
    columns = {}
    for concept, own in seen.assign(patient=patient[is_seen]).groupby("concept", sort=False):
        own = own.take(np.lexsort([own["value"], own["observed_at"], own["known_at"]]))
        if concept in SIGNS:
            by_patient = own.groupby("patient", sort=False)["value"]
            own = own.assign(total=by_patient.cumsum(), count=by_patient.cumcount() + 1)
        latest = as_of(now, own)
        columns[concept] = latest["value"].where(latest["at"] <= latest["valid_until"])
        if concept in SIGNS:
            sums = ["total", "count"]
            window = latest[sums] - as_of(now.assign(at=now["at"] - DAY), own)[sums].fillna(0)
            columns[f"{concept}_mean_24h"] = window["total"] / window["count"]
    return rows[[*KEYS, "outcome"]].assign(**columns)


def compare(site: Site) -> None:
    models = ModelsInMemory(site, MODELS)
    with models.connection as connection:
        _, our_seconds = timed(partial(models.build, MODELS))
        ours = connection.sql("from features.icu_landmarks").df()
    with duckdb.connect(site.warehouse, read_only=True) as warehouse:
        readings = warehouse.sql("from features.concept_values").to_arrow_table().to_pandas()
        stays = warehouse.sql(STAYS).df()
    theirs, seconds = timed(partial(with_pandas, readings, stays))
    pd.testing.assert_frame_equal(
        theirs.sort_values(KEYS, ignore_index=True),
        ours[theirs.columns].sort_values(KEYS, ignore_index=True),
        check_dtype=False,
        atol=1e-6,
    )
    print(f"{len(readings):,} simulated readings, {len(ours):,} landmark rows\n{HEADINGS}")
    show("super-dataset: wardcast", our_seconds, our_seconds)
    show("super-dataset: pandas, agreeing", seconds, our_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    options = parser.parse_args()
    hospital = Hospital(100 if options.small else 10_000, monitors=False)
    with tempfile.TemporaryDirectory() as folder:
        compare(build_site(Path(folder), hospital, "icu_landmarks"))


if __name__ == "__main__":
    main()
