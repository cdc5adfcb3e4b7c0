"""ICU covariates against a plain computation, on landmarks that 8 h blocks do not fit."""

import numpy as np
import pandas as pd

from tests.sites import dbt, make_site, query, write_tables

HOUR = pd.Timedelta(hours=1)
START = pd.Timestamp("2024-03-01 07:20")
CARRY_HOURS = {"heart_rate": 24, "wbc": 72}


def test_latest_values_and_windows_hold_for_any_first_landmark_and_step(tmp_path):
    random = np.random.default_rng(8)
    names = [f"p{number}" for number in range(25)]
    stays = pd.DataFrame({"patient_id": names, "admission_id": names, "unit": "ICU"})
    stays["entered_at"] = START + random.choice([0, 30, 100], len(names)) * HOUR
    stays["left_at"] = stays["entered_at"] + random.choice([4, 5, 23, 90], len(names)) * HOUR
    # Half hours put many readings exactly on a landmark or on a window's edge, and tie some.
    observed = START + random.integers(0, 400, 2500) * HOUR / 2
    readings = pd.DataFrame(
        {
            "patient_id": random.choice(names, 2500, p=np.arange(25) / 300),
            "concept": random.choice(list(CARRY_HOURS), 2500, p=[0.95, 0.05]),
            "observed_at": observed,
            "available_at": observed + random.choice([0, 1, 6], 2500) * HOUR,
            "value": random.integers(40, 90, 2500),
        }
    ).drop_duplicates()
    data = write_tables(
        tmp_path / "data",
        patients=stays[["patient_id"]],
        admissions=stays[["patient_id", "admission_id"]].assign(
            admitted_at=START, discharged_at=START + 300 * HOUR
        ),
        unit_stays=stays.drop(columns="patient_id").assign(is_icu=True),
        observations=readings,
    )
    site = make_site(tmp_path / "site", data, icu_first_landmark_hour=5, icu_landmark_step_hours=6)
    dbt(site, "run", "--select", "+icu_windows")
    rows = query(
        site,
        """from features.icu_scoring_rows
        join features.icu_windows using (patient_id, icu_stay_id, landmark_hour, landmark_at)""",
    )

    readings = readings.sort_values(["available_at", "observed_at", "value"])
    expected = []
    for row in rows.itertuples():
        own = readings[readings["patient_id"] == row.patient_id]
        age = (row.landmark_at - own["available_at"]) / HOUR
        found = {}
        for concept, carry in CARRY_HOURS.items():
            valid = own["value"][(own["concept"] == concept) & age.between(0, carry)]
            found[concept] = valid.iloc[-1] if len(valid) else np.nan
        pulse = own["value"].where(own["concept"] == "heart_rate")
        day, shift = (pulse[age.between(0, hours, inclusive="left")] for hours in (24, 8))
        found["heart_rate_mean_24h"] = day.mean()
        found["heart_rate__max_8h"] = shift.max()
        found["heart_rate__readings_24h"] = day.count()
        expected.append(found)
    expected = pd.DataFrame(expected)
    pd.testing.assert_frame_equal(rows[expected.columns], expected, check_dtype=False)
    assert len(expected.dropna()) > 40
    assert expected["wbc"].isna().any()
