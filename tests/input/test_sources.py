"""Dictionaries, filtered sources, the challenge's files and forgotten patients."""

import hashlib
import zipfile

import duckdb
import pytest

from tests.input.loader import load, source_nodes
from tests.mimic.test_monitor_records import write_record
from tests.sites import write_tables
from wardcast.errors import WardcastError
from wardcast.paths import DBT_PROJECT

HEADER = "concept;unit;minimum;maximum;carry_hours"
(LABS,) = source_nodes("""
sources:
  - name: lab
    config: {meta: {load: true}}
    tables:
      - name: results
        config:
          meta: {path: hosp/results, where: code in (select concept from dictionaries.concepts)}
        columns:
          - {name: subject_id, data_type: string}
          - {name: code, data_type: string}
          - {name: count, data_type: integer}
""")
CHALLENGE = source_nodes(
    next((DBT_PROJECT / "models/sources/challenge2019").glob("*.yml")).read_text(encoding="utf-8")
)[0]
(MONITORS,) = source_nodes(
    (DBT_PROJECT / "models/sources/monitors/_monitors.yml").read_text(encoding="utf-8")
)


def test_a_sites_rows_replace_and_extend_a_dictionary(tmp_path):
    before = set(load(tmp_path, "concepts").sql("from dictionaries.concepts").fetchall())
    write_tables(tmp_path / "dictionaries", concepts=f"{HEADER}\ncrp;NA;0,5;9;1\nferritin;;0;9;1")
    after = set(load(tmp_path, "concepts").sql("from dictionaries.concepts").fetchall())
    assert [row[0] for row in before - after] == ["crp"]
    assert after - before == {
        ("crp", None, None, "NA", 0.5, 9, 1, None),
        ("ferritin", None, None, None, 0, 9, 1, None),
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("crp;;low;9;1", "'crp', minimum is not a number"),
        ("crp;;0;;1", "'crp', maximum is empty"),
        ("crp;;0;9;1\ncrp;;0;8;1", "'crp', another row has the same concept"),
        ("crp;0;9", r"too few or too many columns \(row 2\)"),
    ],
)
def test_a_bad_dictionary_row_is_named(tmp_path, rows, message):
    write_tables(tmp_path / "dictionaries", concepts=f"{HEADER}\n{rows}")
    with pytest.raises(WardcastError, match=f"dictionaries/concepts.csv.*{message}"):
        load(tmp_path, "concepts")


def test_a_filter_follows_the_dictionary_and_whole_numbers_are_not_rounded(tmp_path):
    write_tables(tmp_path / "HOSP", results="subject_id,code,count\n1,crp,113.5\n2,ferritin,4.0")
    connection = load(tmp_path, LABS, "concepts")
    rows = "select subject_id, count, _unreadable from lab.results order by 1"
    assert connection.sql(rows).fetchall() == [("1", None, "count is not a whole number")]
    write_tables(tmp_path / "dictionaries", concepts=f"{HEADER}\nferritin;;0;9;1")
    load(tmp_path, LABS, "concepts", connection=connection)
    assert connection.sql(rows).fetchall()[1:] == [("2", 4, None)]


def test_challenge_files_loose_and_archived(tmp_path):
    (tmp_path / "p1.psv").write_bytes(b"\xef\xbb\xbfHR|ICULOS|SepsisLabel\r\n80|1|0\r\nNaN|2|1\r\n")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a/p1.psv", "HR|ICULOS|SepsisLabel\n99|1|0\n")
        archive.writestr("a/p2.psv", "ICULOS|SepsisLabel|HR\n1|0|70\n\n2|0|fast\n")
    connection = load(tmp_path, CHALLENGE, source="challenge2019")
    rows = "select patient_id, iculos, hr from raw.challenge_records order by all"
    assert connection.sql(rows).fetchall() == [
        ("p1", 1, 80),
        ("p1", 2, None),
        ("p2", 1, 70),
        ("p2", 2, None),
    ]
    faults = "select reason, row_count from raw.source_rows where reason is not null"
    assert connection.sql(faults).fetchall() == [("hr is not a number", 1)]
    (tmp_path / "p1.psv").unlink()
    load(tmp_path, CHALLENGE, connection=connection, source="challenge2019")
    assert connection.sql(rows).fetchall()[0] == ("p1", 1, 99)
    (tmp_path / "all.zip").write_bytes(b"cut short")
    with pytest.raises(WardcastError, match=r"all\.zip cannot be read"):
        load(tmp_path, CHALLENGE, source="challenge2019")


def test_forgotten_patients_leave_and_stay_out(tmp_path):
    write_tables(
        tmp_path,
        patients="patient_id,sex\n1,F\n2,F\n,F",
        unit_stays="admission_id,unit,is_icu,entered_at\n1,A,y,2024-01-01\n2,A,y,2024-01-01",
    )
    duckdb.sql(
        "select unnest([1, 2]) patient_id, 'ventilator' device, date '2024-01-01' started_at"
    ).write_parquet(str(tmp_path / "devices.parquet"))
    tables = ("patients", "unit_stays", "devices")
    connection = load(tmp_path, *tables)
    for name in (b"1", b"admission:2"):
        digest = hashlib.sha256(name).hexdigest()
        connection.execute("insert into registry.forgotten values (?)", [digest])
    load(tmp_path, *tables, connection=connection)
    assert connection.sql("select patient_id from loaded.raw__patients").fetchall() == [
        ("2",),
        (None,),
    ]
    assert connection.sql("select admission_id from raw.unit_stays").fetchall() == [("1",)]
    assert connection.sql("select patient_id from raw.devices").fetchall() == [("2",)]


def test_forgotten_patients_leave_monitor_records_challenge_files_and_filtered_tables(tmp_path):
    for patient in "12":
        write_record(tmp_path / "monitors" / patient, "record", {"HR": [80]})
        (tmp_path / f"{patient}.psv").write_text("HR|ICULOS|SepsisLabel\n80|1|0\n")
    write_tables(tmp_path / "hosp", results="subject_id,code,count\n1,crp,1\n2,crp,1")
    tables = (MONITORS, CHALLENGE, LABS, "concepts")
    settings = {"source": "challenge2019", "monitor_path": str(tmp_path / "monitors")}
    connection = load(tmp_path, *tables, **settings)
    patients = """
        select patient_id from raw.monitor_records
        union all select patient_id from raw.challenge_records
        union all select subject_id from lab.results
    """
    assert len(connection.sql(patients).fetchall()) == 6
    connection.execute("insert into registry.forgotten values (sha256('1'))")
    load(tmp_path, *tables, connection=connection, **settings)
    assert connection.sql(patients).fetchall() == [("2",)] * 3
