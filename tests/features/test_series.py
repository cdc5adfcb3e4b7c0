"""Aligned and synopsis features against a plain computation, one scoring time at a time."""

import numpy as np
import pandas as pd
import pytest

from tests.sites import dbt, make_site, query, write_tables

DAY, HOUR = pd.Timedelta(days=1), pd.Timedelta(hours=1)
KEYS = ["admission_id", "scored_at", "concept"]
RANGES = {"heart_rate": (60, 140), "wbc": (2, 30), "crp": (1, 300), "temperature": (35, 40)}


def draw_series(random, admitted, discharged, concept):
    """Readings from before admission to after discharge: dense or sparse, often tied."""
    count = random.choice([0, 1, 1, 2, 3, 8, 40])
    grid = random.choice(["1min", "6h", "24h"])
    span = discharged - admitted + 36 * HOUR
    observed = (admitted - 30 * HOUR + pd.to_timedelta(random.random(count) * span)).floor(grid)
    levels = np.round(random.uniform(*RANGES[concept], random.choice([1, 3, 50])), 2)
    return pd.DataFrame(
        {
            "observed_at": observed,
            "available_at": observed + random.choice([0, 0, 6, 30], count) * HOUR,
            "concept": concept,
            "value": random.choice(levels, count),
        }
    )


@pytest.fixture(scope="module")
def inputs():
    random = np.random.default_rng(4)
    admissions, readings = [], []
    for number in range(60):
        admitted = pd.Timestamp("2024-02-20") + random.choice([0, 6, 13.5, 23.9]) * HOUR
        for visit in range(random.integers(1, 3)):
            discharged = admitted + random.choice([3, 24, 48, 110, 300]) * HOUR
            admissions.append((f"a{number}-{visit}", f"p{number}", admitted, discharged))
            for concept in RANGES:
                series = draw_series(random, admitted, discharged, concept)
                readings.append(series.assign(patient_id=f"p{number}"))
            admitted = discharged + random.choice([5, 40]) * HOUR
    columns = ["admission_id", "patient_id", "admitted_at", "discharged_at"]
    return pd.DataFrame(admissions, columns=columns), pd.concat(readings).drop_duplicates()


@pytest.fixture(scope="module")
def site(tmp_path_factory, inputs):
    admissions, readings = inputs
    folder = tmp_path_factory.mktemp("series")
    data = write_tables(
        folder / "data",
        patients=admissions[["patient_id"]].drop_duplicates(),
        admissions=admissions,
        unit_stays="admission_id,unit,is_icu,entered_at",
        observations=readings.sample(frac=1, random_state=0),
    )
    site = make_site(folder / "site", data)
    dbt(site, "run", "--select", "+cdi_aligned", "+cdi_synopsis")
    return site


def plain_features(series, admitted, scored_at):
    known, values = series["available_at"], series["value"].to_numpy()
    midnight = admitted.normalize()
    day = np.maximum(1, np.ceil((known - midnight) / DAY)).to_numpy()
    time = ((known.clip(lower=admitted) - admitted) / (scored_at - admitted)).to_numpy()
    changes = np.diff(values)
    directions = np.sign(changes[changes != 0])
    days = (scored_at - midnight).days
    lags = {
        f"lag_{k}": series["value"][
            (known > scored_at - k * DAY) & (known <= scored_at - (k - 1) * DAY)
        ].mean()
        for k in range(1, 6)
    }
    return lags | {
        "min_value": values.min(),
        "max_value": values.max(),
        "mean_value": values.mean(),
        "linear_mean": np.average(values, weights=day),
        "quadratic_mean": np.average(values, weights=day**2),
        "first_time": time[0],
        "last_time": time[-1],
        "min_time": time[values.argmin()],
        "max_time": time[values.argmax()],
        "mean_abs_change": np.abs(changes).mean() if len(changes) else np.nan,
        "increases": (changes > 0).sum(),
        "decreases": (changes < 0).sum(),
        "direction_change_ratio": (
            np.mean(directions[1:] != directions[:-1]) if len(directions) > 1 else np.nan
        ),
        "readings": len(values),
        "readings_per_day": len(values) / days,
        "missing_day_share": 1 - len(set(day)) / days,
    }


@pytest.fixture(scope="module")
def expected(inputs):
    admissions, readings = inputs
    readings = readings.sort_values(["available_at", "observed_at", "value"])
    rows, last_discharge = [], {}
    for admission_id, patient_id, admitted, discharged in admissions.itertuples(index=False):
        own = readings[
            (readings["patient_id"] == patient_id)
            & readings["observed_at"].between(admitted - DAY, discharged)
            & (readings["observed_at"] > last_discharge.get(patient_id, pd.Timestamp.min))
        ]
        last_discharge[patient_id] = discharged
        for scored_at in pd.date_range(admitted.normalize() + DAY, discharged):
            if scored_at == discharged:
                continue
            for concept, series in own[own["available_at"] <= scored_at].groupby("concept"):
                keys = dict(zip(KEYS, (admission_id, scored_at, concept), strict=True))
                rows.append(keys | plain_features(series, admitted, scored_at))
    return pd.DataFrame(rows).set_index(KEYS).sort_index()


def test_every_column_equals_the_plain_computation(site, expected):
    found = query(
        site,
        f"""from features.cdi_aligned
        full join features.cdi_synopsis using (patient_id, admission_id, scored_at, concept)
        where concept in {tuple(RANGES)}""",
    )
    found = found.astype({"scored_at": "datetime64[ns]"}).drop(columns="patient_id")
    pd.testing.assert_frame_equal(
        found.set_index(KEYS).sort_index(), expected, check_dtype=False, rtol=1e-12, atol=1e-12
    )


def test_the_series_include_the_hard_cases(inputs, expected):
    _, readings = inputs
    assert readings.duplicated(["patient_id", "concept", "available_at"]).sum() > 100
    assert (readings["available_at"] == readings["available_at"].dt.normalize()).sum() > 100
    for case in [
        "readings == 1",
        "first_time == 0",
        "last_time == 1",
        "readings > 2 and increases + decreases == 0",
        "readings - 1 > increases + decreases > 2",
        "missing_day_share > 0.7 and readings > 1",
    ]:
        assert len(expected.query(case)) > 20, case
