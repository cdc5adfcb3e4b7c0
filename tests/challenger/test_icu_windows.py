"""The window features against a plain reading of the readings and the monitor's samples."""

import numpy as np
import pandas as pd
import pytest

from tests.sites import query

HOUR = pd.Timedelta(hours=1)


@pytest.fixture(scope="module")
def rows(trained_site):
    return query(
        trained_site,
        """from features.icu_windows
        join features.icu_scoring_rows using (patient_id, icu_stay_id, landmark_hour, landmark_at)
        order by icu_stay_id, landmark_hour""",
    )


def summary(values, ages):
    day, shift = values[(ages >= 0) & (ages < 24)], values[(ages >= 0) & (ages < 8)]
    found = {"sd_24h": day.std(ddof=0) if len(day) > 1 else np.nan}
    for width, seen in (("8h", shift), ("24h", day)):
        found |= {f"{name}_{width}": seen.agg(name) for name in ("mean", "min", "max")}
        found[f"readings_{width}"] = len(seen)
    return found | {"trend": shift.mean() - day.mean(), "hours_since": min([24, *ages[ages >= 0]])}


@pytest.mark.parametrize("concept", ["heart_rate", "temperature", "wbc"])
def test_windows_hold_charted_readings_and_the_monitors_hourly_means(trained_site, rows, concept):
    sample, expected = rows.sample(40, random_state=0), []
    chosen = f"patient_id in {sample['patient_id'].tolist()}"
    chart = query(
        trained_site, f"from features.concept_values where concept = '{concept}' and {chosen}"
    )
    monitor = query(
        trained_site,
        f"""select patient_id, known_at, heart_rate from staging.stg_monitor_vitals
        where {chosen} and set_aside is null and heart_rate is not null
            and '{concept}' = 'heart_rate'""",
    )
    for patient_id, landmark_at in sample[["patient_id", "landmark_at"]].itertuples(index=False):
        charted = chart[chart["patient_id"] == patient_id]
        samples = monitor[monitor["patient_id"] == patient_id]
        hourly = samples.groupby((landmark_at - samples["known_at"]) // HOUR)["heart_rate"].mean()
        ages = np.r_[(landmark_at - charted["known_at"]) / HOUR, hourly.index]
        expected.append(summary(pd.Series(np.r_[charted["value"], hourly]), ages))
    expected = pd.DataFrame(expected)
    for measure in ["readings_24h", "hours_since"] if concept == "wbc" else expected:
        found = sample[f"{concept}__{measure}"]
        np.testing.assert_allclose(found, expected[measure], atol=2e-3, err_msg=measure)
    assert (expected["readings_24h"] > (20 if concept == "heart_rate" else 0)).sum() > 15


def test_early_warning_points_follow_the_published_bands(rows):
    bands = {
        "heart_rate": ([40, 50, 90, 110, 130], [3, 1, 0, 1, 2, 3]),
        "respiratory_rate": ([8, 11.999, 20, 24], [3, 1, 0, 2, 3]),
        "temperature": ([35, 36, 38, 39], [3, 1, 0, 1, 2]),
        "systolic_pressure": ([90, 100, 110, 219.999], [3, 2, 1, 0, 3]),
        "spo2": ([91.999, 93.999, 95.999], [3, 2, 1, 0]),
        "fio2": ([21], [0, 2]),
    }
    expected = sum(
        np.where(rows[sign].isna(), 0, np.take(points, np.searchsorted(limits, rows[sign])))
        for sign, (limits, points) in bands.items()
    )
    assert rows["early_warning__latest"].tolist() == expected.tolist()
    assert len(set(expected)) > 5


def test_sirs_counts_the_criteria_met_and_a_missing_reading_meets_none(rows):
    criteria = [
        "heart_rate > 90",
        "respiratory_rate > 20 or paco2 < 32",
        "temperature > 38 or temperature < 36",
        "wbc > 12 or wbc < 4",
    ]
    expected = sum(rows.eval(criterion).astype(int) for criterion in criteria)
    assert rows["sirs__latest"].tolist() == expected.tolist()
    assert expected.nunique() > 3
