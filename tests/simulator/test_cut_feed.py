import pandas as pd
import pytest

from tests.sites import write_tables
from wardcast.errors import WardcastError
from wardcast.simulator import MARKER_FILE, cut_feed


def lines(folder, name):
    text = (folder / f"{name}.csv").read_text().replace('"', "").replace(":00:00", "h")
    return text.replace("2024-01-", "").splitlines()[1:]


def test_a_cut_hides_exactly_what_comes_later(tmp_path):
    source = write_tables(
        tmp_path / "source",
        patients="patient_id\n007\n8",
        admissions="""admission_id,patient_id,admitted_at,discharged_at,died,died_at
            1,007,2024-01-01 08:00,2024-01-09 08:00,yes,2024-01-09 08:00
            2,8,2024-01-06 08:00,,,""",
        observations="""patient_id,observed_at,available_at,concept,value
            007,2024-01-05 09:00,2024-01-05 12:00,crp,<5
            007,2024-01-05 10:00,2024-01-05 12:01,crp,20
            007,2024-01-05 11:00,,crp,30
            007,2024-01-05 13:00,,crp,40""",
        medications="""patient_id,drug,started_at,stopped_at
            007,over,2024-01-02 08:00,2024-01-05 12:00
            007,running,2024-01-02 08:00,2024-01-05 13:00
            007,future,2024-01-05 13:00,""",
        microbiology="""patient_id,specimen_id,collected_at,available_at,result,organism
            007,a,2024-01-05 08:00,2024-01-07 08:00,positive,E. coli
            007,b,2024-01-06 08:00,2024-01-07 08:00,negative,""",
    )
    cut = tmp_path / "cut"
    cut_feed(source, cut, "2024-01-05 12:00")
    assert lines(cut, "patients") == ["007"]
    assert lines(cut, "admissions") == ["1,007,01 08h,,,"]
    assert lines(cut, "observations") == ["007,05 09h,05 12h,crp,<5", "007,05 11h,,crp,30"]
    assert lines(cut, "medications") == ["007,over,02 08h,05 12h", "007,running,02 08h,"]
    assert lines(cut, "microbiology") == ["007,a,05 08h,,,"]
    assert not (cut / MARKER_FILE).exists()


def test_cutting_twice_equals_cutting_once_and_stays_labelled(simulated, tmp_path):
    hospital = simulated(admissions=40, adjudicated=True)
    earlier, later = hospital.admissions.admitted_at[[15, 25]]
    cut_feed(hospital.folder, tmp_path / "later", later)
    cut_feed(tmp_path / "later", tmp_path / "twice", earlier)
    cut_feed(hospital.folder, tmp_path / "once", earlier)
    for name in hospital.summary.rows:
        once, twice = (pd.read_parquet(tmp_path / c / f"{name}.parquet") for c in ("once", "twice"))
        assert once.equals(twice)
    assert len(pd.read_parquet(tmp_path / "once" / "admissions.parquet")) == 16
    assert (tmp_path / "twice" / MARKER_FILE).exists()


def test_a_cut_refuses_what_it_would_destroy_or_skip(tmp_path):
    with pytest.raises(WardcastError, match="overwrite its source"):
        cut_feed(tmp_path, tmp_path, "2024-01-01")
    with pytest.raises(WardcastError, match="no admissions"):
        cut_feed(tmp_path, tmp_path / "cut", "2024-01-01")
    (tmp_path / "observations").mkdir()
    with pytest.raises(WardcastError, match="observations: give each table as one"):
        cut_feed(tmp_path, tmp_path / "cut", "2024-01-01")
