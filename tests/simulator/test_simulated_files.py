import numpy as np
import pandas as pd
import pytest

from wardcast.errors import WardcastError
from wardcast.simulator import CALENDAR_END, MARKER_FILE, Hospital, observations, simulate


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.parquet")}


def test_the_seed_decides_every_byte(simulated):
    first, again, other = (simulated(admissions=30, seed=seed).folder for seed in (1, 1, 2))
    assert contents(first) == contents(again)
    assert contents(first)["observations.parquet"] != contents(other)["observations.parquet"]


@pytest.mark.parametrize(
    ("admissions", "icu_share", "cdi_rate_ratio"),
    [(1, 0, 0), (1, 1, 100), (7, 0.5, 1), (30, 1, 50)],
)
def test_the_smallest_hospitals_are_whole(simulated, admissions, icu_share, cdi_rate_ratio):
    hospital = simulated(admissions=admissions, icu_share=icu_share, cdi_rate_ratio=cdi_rate_ratio)
    assert len(hospital.admissions) == admissions
    assert set(hospital.patients.patient_id) == set(hospital.admissions.patient_id)
    assert hospital.summary.rows == {n: len(getattr(hospital, n)) for n in hospital.summary.rows}


def test_csv_holds_what_parquet_holds_and_replaces_it(simulated):
    hospital = simulated(admissions=30, adjudicated=True)
    simulate(hospital.folder, Hospital(admissions=30, adjudicated=True, file_format="csv"))
    assert not list(hospital.folder.glob("*.parquet"))
    for name in hospital.summary.rows:
        expected = getattr(hospital, name)
        found = pd.read_csv(hospital.folder / f"{name}.csv")
        assert list(found) == list(expected)
        for column in expected:
            as_text = column == "birth_date"
            wanted = expected[column].astype(str) if as_text else expected[column]
            assert found[column].isna().equals(wanted.isna())
            assert found[column].dropna().astype(wanted.dtype).equals(wanted.dropna())


def test_the_files_end_as_a_live_feed_does(large):
    for name in large.summary.rows:
        for _, times in getattr(large, name).filter(like="_at").items():
            assert times.max() <= CALENDAR_END
    inpatients = large.admissions[large.admissions.discharged_at.isna()]
    in_bed = large.unit_stays[large.unit_stays.left_at.isna()]
    assert 70 < len(inpatients) == large.summary.in_hospital < 130
    assert sorted(in_bed.admission_id) == sorted(inpatients.admission_id)
    assert inpatients.died.isna().all()
    pending = large.microbiology[large.microbiology.available_at.isna()]
    assert len(pending) > 0
    assert pending[["result", "organism"]].isna().all(axis=None)
    running = large.medications[large.medications.stopped_at.isna()]
    assert set() < set(running.patient_id) <= set(inpatients.patient_id)


def test_nobody_is_in_two_places_shares_a_bed_or_returns_from_the_dead(large):
    moves = large.unit_stays.merge(large.admissions).sort_values("entered_at")
    assert (moves.entered_at < moves.left_at.fillna(pd.Timestamp.max)).all()
    for keys in (["patient_id"], ["unit", "bed"]):
        following = moves.groupby(keys).entered_at.shift(-1)
        assert (moves.left_at <= following)[following.notna()].all()
    stay = moves.groupby("admission_id")
    assert stay.entered_at.shift(1).isna().equals(moves.entered_at == moves.admitted_at)
    assert stay.entered_at.shift(-1).fillna(moves.discharged_at).equals(moves.left_at)
    readmitted = large.admissions.duplicated("patient_id", keep="last")
    assert readmitted.sum() > 1000
    assert large.admissions.died_at[readmitted].isna().all()


def test_slices_of_observations_join_without_gap_or_repeat(simulated, monkeypatch):
    monkeypatch.setattr(observations, "CHARTED_SHARE", 1)
    whole = simulated(admissions=30, monitors=False).observations
    monkeypatch.setattr(observations, "ROWS_PER_SLICE", 1500)
    sliced = simulated(admissions=30, monitors=False).observations
    key = ["observed_at", "patient_id", "concept"]
    assert sliced.observed_at.is_monotonic_increasing
    # Charting delays are drawn slice by slice, and decide which of the last rounds have arrived.
    settled = CALENDAR_END - pd.Timedelta(minutes=20)
    sliced, whole = (rows.loc[rows.observed_at < settled, key] for rows in (sliced, whole))
    assert np.array_equal(sliced.sort_values(key), whole.sort_values(key))


def test_readings_per_day_sets_the_size(simulated):
    hospital = simulated(admissions=100, readings_per_day=250, monitors=False)
    stays = hospital.admissions
    days = (stays.discharged_at.fillna(CALENDAR_END) - stays.admitted_at).sum().days
    assert len(hospital.observations) / days == pytest.approx(250, rel=0.1)


def test_other_units_describe_the_same_patients(monitored):
    median = monitored.observations.groupby(["concept", "unit"]).value.median()
    assert (median["temperature", "degF"] - 32) / 1.8 == pytest.approx(37, abs=0.3)
    assert median["creatinine", "umol/L"] / 88.4 == pytest.approx(1.1, abs=0.3)
    assert median["fio2", "fraction"] * 100 == pytest.approx(median["fio2", "%"], abs=10)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "patients.csv").write_text("real")
    with pytest.raises(WardcastError, match="new or empty folder"):
        simulate(tmp_path, Hospital(admissions=1))
    assert (tmp_path / "patients.csv").read_text() == "real"
    assert not (tmp_path / MARKER_FILE).exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [("admissions", 0), ("admissions", 2.5), ("seed", -1), ("icu_share", 30), ("file_format", "x")],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(WardcastError, match=name):
        Hospital(**{name: value})
