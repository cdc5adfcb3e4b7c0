"""A refresh must give what a build from nothing gives, whatever the feed does."""

import shutil

import numpy as np
import pandas as pd
import pytest

from tests.sites import dbt, differing_tables, make_site, query
from wardcast.simulator import CALENDAR_END, Hospital, cut_feed, simulate

SCHEMAS = ("staging", "intermediate", "features", "marts")
DAYS_BEFORE_THE_END = (30, 29.67, 21, 9, 0)


def spoil(folder, random):
    """Correct and delete a few rows of any age, and lose a patient. The next feed undoes it."""
    lost = random.choice(pd.read_parquet(folder / "patients.parquet")["patient_id"])
    for path in sorted(folder.glob("*.parquet")):
        table = pd.read_parquet(path)
        if "patient_id" in table:
            table = table[table["patient_id"] != lost]
        table = table.drop(index=random.choice(table.index, 2))
        corrected = random.choice(table.index, 2)
        if "value" in table:
            table.loc[corrected, "value"] *= 1.01
        for column in {"stopped_at", "discharged_at", "available_at"} & set(table):
            table.loc[corrected, column] += pd.Timedelta(hours=5)
        table.to_parquet(path, index=False)


def add_day_procedures(folder):
    """Give every inpatient an encounter that is open at the first feed and closed at the next."""
    admissions = pd.read_parquet(folder / "admissions.parquet")
    start, end = (CALENDAR_END - pd.Timedelta(days=days) for days in (30.125, 29.875))
    inpatients = admissions[
        (admissions["admitted_at"] < start) & (admissions["discharged_at"] > end)
    ]
    procedures = inpatients[["patient_id"]].assign(
        admission_id=inpatients["admission_id"] + "-procedure", admitted_at=start, discharged_at=end
    )
    pd.concat([admissions, procedures]).to_parquet(folder / "admissions.parquet", index=False)


def deliver_by_day(folder):
    """Turn the observations into a folder with a CSV file for each day on which results came."""
    path = folder / "observations.parquet"
    readings = pd.read_parquet(path)
    path.unlink()
    (folder / "observations").mkdir(exist_ok=True)
    arrival = readings["available_at"].fillna(readings["observed_at"])
    first_day = pd.Timestamp(CALENDAR_END) - pd.Timedelta(days=31)
    for day, rows in readings.groupby(arrival.clip(lower=first_day).dt.date):
        file, text = folder / "observations" / f"{day}.csv", rows.to_csv(index=False)
        if not file.exists() or file.read_text() != text:
            file.write_text(text)


@pytest.mark.parametrize("seed", [11])
def test_each_refresh_equals_a_build_from_nothing(tmp_path, seed):
    random = np.random.default_rng(seed)
    hospital = Hospital(
        admissions=260, seed=seed, census=20, icu_share=0.4, readings_per_day=12, cdi_rate_ratio=30
    )
    simulate(tmp_path / "all", hospital)
    add_day_procedures(tmp_path / "all")
    feed = tmp_path / "feed"
    feed.mkdir()
    refreshed, fresh = (make_site(tmp_path / name, feed) for name in ("refreshed", "fresh"))

    for number, days in enumerate(DAYS_BEFORE_THE_END):
        shutil.rmtree(tmp_path / "cut", ignore_errors=True)
        cut_feed(tmp_path / "all", tmp_path / "cut", CALENDAR_END - pd.Timedelta(days=days))
        spoil(tmp_path / "cut", random)
        shutil.copytree(tmp_path / "cut", feed, dirs_exist_ok=True)
        deliver_by_day(feed)
        dbt(refreshed, "run", "--exclude", "tag:learning")
        if number:
            plan = query(refreshed, "from refresh.plan where action = 'update'")
            assert plan["model"].str.endswith("cdi_synopsis").any()
            fresh.warehouse.unlink(missing_ok=True)
            dbt(fresh, "run", "--exclude", "tag:learning")
            assert differing_tables(refreshed, fresh, SCHEMAS) == []

    readmitted = query(
        refreshed, "from intermediate.int_admissions where previous_ended_at is not null"
    )
    assert len(readmitted) > 5
    nested = "from staging.stg_admissions where set_aside = 'within another admission'"
    assert len(query(refreshed, nested)) > 5
