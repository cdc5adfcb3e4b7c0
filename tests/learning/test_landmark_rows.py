"""The super-dataset against a plain reading of the simulator's files."""

import numpy as np
import pandas as pd
import pytest

from tests.sites import query


@pytest.fixture(scope="module")
def rows(trained_site):
    landmarks = query(trained_site, "from features.icu_landmarks order by icu_stay_id, landmark_at")
    return landmarks.sample(150, random_state=0)


def feed(site, table):
    return pd.read_parquet(site.folder.parent / "data" / f"{table}.parquet")


def test_a_covariate_is_the_latest_result_released_within_its_limit(trained_site, rows):
    results = feed(trained_site, "observations").query("concept == 'wbc'")
    results = results.sort_values(["available_at", "observed_at", "value"])
    expected = []
    for row in rows.itertuples():
        age = row.landmark_at - results["available_at"]
        valid = age.between(pd.Timedelta(0), pd.Timedelta(hours=72))
        seen = results.loc[valid & (results["patient_id"] == row.patient_id), "value"]
        expected.append(seen.iloc[-1] if len(seen) else np.nan)
    np.testing.assert_allclose(rows["wbc"], expected)
    assert rows["wbc_missing"].tolist() == np.isnan(expected).tolist()
    assert rows["wbc"].notna().sum() > 100


def test_a_mean_covers_the_day_up_to_and_including_the_landmark(trained_site, rows):
    monitor = feed(trained_site, "monitor_vitals").query("10 <= heart_rate <= 300")
    by_patient = monitor.groupby("patient_id", observed=True)
    compared = 0
    for row in rows[rows["patient_id"].isin(by_patient.groups)].itertuples():
        samples = by_patient.get_group(row.patient_id)
        start = row.landmark_at - pd.Timedelta(hours=24)
        seen = samples["observed_at"].between(start, row.landmark_at, inclusive="right")
        if seen.any():
            compared += 1
            assert row.heart_rate_mean_24h == pytest.approx(samples.loc[seen, "heart_rate"].mean())
    assert compared > 100


def test_a_device_counts_from_its_start_until_its_stop(trained_site, rows):
    ventilation = feed(trained_site, "devices").query("device == 'ventilator'")
    pairs = rows.merge(ventilation, on="patient_id")
    running = (pairs["started_at"] <= pairs["landmark_at"]) & ~(
        pairs["stopped_at"] <= pairs["landmark_at"]
    )
    key = ["icu_stay_id", "landmark_hour"]
    expected = set(pairs.loc[running, key].itertuples(index=False))
    assert expected
    assert set(rows.loc[rows["on_ventilator"], key].itertuples(index=False)) == expected
