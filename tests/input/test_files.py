"""Files as people save them give the rows that clean files give."""

import gzip
import os
import random
from datetime import datetime, timedelta

import duckdb
import pytest

from tests.input.loader import NODES, load
from wardcast.errors import WardcastError
from wardcast.loading.tables import Table

CLEAN = """patient_id,observed_at,concept,value,unit
007,2024-01-31 20:05:00,temperature,37.5,°C
7,2024-02-01 00:00:00,Na,140,
"""
ROWS = [
    ("007", datetime(2024, 1, 31, 20, 5), "temperature", 37.5, "°C", None),
    ("7", datetime(2024, 2, 1), "Na", 140, None, None),
]


def readings(folder, **settings):
    return (
        load(folder, "observations", **settings)
        .table("raw.observations")
        .select("patient_id, observed_at, concept, value, unit, _unreadable")
        .fetchall()
    )


def column(folder, name, texts, select=None, **settings):
    """Load texts as one column of observations, and return what they became."""
    cells = {"observed_at": "2024-01-01", "value": "1"}
    lines = [";".join(["p", "c", *{**cells, name: text}.values()]) for text in texts]
    (folder / "observations.csv").write_text(
        "\n".join(["patient_id;concept;observed_at;value", *lines]), encoding="utf-8"
    )
    found = load(folder, "observations", **settings).sql(
        f"select {select or name} from raw.observations"
    )
    return [row[0] for row in found.fetchall()]


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("37.5", "37,5"),
    "quoted decimal commas": CLEAN.replace("37.5", '"37,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "headings": CLEAN.replace("patient_id,observed_at", " Patient ID ,OBSERVED_AT"),
    "extra columns": "".join(f"x,{line},y\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "NULL": CLEAN.replace("140,", "140,NULL"),
    "NA": CLEAN.replace("140,", "140,NA"),
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "title": 'Export of "patient_id, value\r\n\r\n' + CLEAN.replace("\n", "\r\n"),
    "US": CLEAN.replace("2024-01-31 20:05:00", "1/31/2024 8:05 PM").replace(
        "2024-02-01 00:00:00", "2/1/24 12:00 AM"
    ),
    "European": CLEAN.replace("2024-01-31", "31.01.2024").replace("2024-02-01", "01.02.2024"),
    "months by name": CLEAN.replace("2024-01-31", "31-JAN-2024").replace(
        "2024-02-01", "February 1 2024"
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(tmp_path, form):
    (tmp_path / "observations.csv").write_bytes(SAVED[form].encode())
    assert readings(tmp_path) == ROWS


def test_a_folder_may_mix_formats_and_names_any_case(tmp_path):
    data = tmp_path / "it's [a] *"
    folder = data / "OBSERVATIONS"
    (folder / "unit=x").mkdir(parents=True)
    header, first, _ = CLEAN.splitlines()
    (folder / "a.CSV.GZ").write_bytes(gzip.compress(f"{header}\n{first}\n".encode()))
    (folder / "._a.csv").write_bytes(b"\0\5")
    duckdb.sql(
        "select 7 patient_id, timestamp '2024-02-01' observed_at, 'Na' concept, 140 as \"Value\""
    ).write_parquet(str(folder / "unit=x" / "b.parquet"))
    assert sorted(readings(data)) == ROWS
    files = load(data, "observations").sql("select _file from raw.observations order by 1")
    assert files.fetchall() == [("OBSERVATIONS/a.CSV.GZ",), ("OBSERVATIONS/unit=x/b.parquet",)]


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y %H:%M:%S", "%m-%d-%Y %I:%M:%S %p", "%Y/%m/%d %H:%M:%S", "%d %b %y, %H:%M:%S"]
)
def test_random_times_survive_each_format(tmp_path, form):
    draw = random.Random(form)
    times = [datetime(1990, 1, 1) + timedelta(seconds=draw.randrange(10**9)) for _ in range(500)]
    assert column(tmp_path, "observed_at", [time.strftime(form) for time in times]) == times


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_random_numbers_survive_each_format(tmp_path, marks):
    draw = random.Random(marks)
    numbers = [round(draw.uniform(-1, 1) * 10 ** draw.randrange(8), 3) for _ in range(500)]
    texts = [f"{number:,}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert column(tmp_path, "value", texts) == numbers


def test_offsets_become_the_wall_clock(tmp_path):
    texts = ["2024-07-01T10:00:00Z", "2024-01-01 10:00+02", "2024-01-01 10:00:00.0 -0530"]
    assert column(tmp_path, "observed_at", texts, timezone="Europe/Amsterdam") == [
        datetime(2024, 7, 1, 12),
        datetime(2024, 1, 1, 9),
        datetime(2024, 1, 1, 16, 30),
    ]


def test_a_date_is_told_from_midnight(tmp_path):
    texts = ["2024-01-31", "2024-01-31 00:00", "31/01/2024", "20240131"]
    assert column(tmp_path, "observed_at", texts, "observed_at_is_date") == [
        True,
        False,
        True,
        True,
    ]


def test_what_is_no_time_is_unreadable(tmp_path):
    texts = ["2024-02-30", "epoch", "infinity", "45000", "2024-01-01 25:00", "2024-01-01 13:00 AM"]
    assert set(column(tmp_path, "observed_at", texts, "_unreadable")) == {
        "observed_at is not a date"
    }


def test_bounds_and_words_for_values(tmp_path):
    texts = [">100", "<0.5", "≥ 7", "___", "see note", "inf", "1e999", "NaN"]
    assert column(tmp_path, "value", texts) == [100, 0.5, 7, *[None] * 5]
    assert column(tmp_path, "value", texts, "_unreadable") == [
        *[None] * 3,
        *["value is not a number"] * 4,
        None,
    ]


@pytest.mark.parametrize(
    ("name", "text", "setting", "readings"),
    [
        (
            "observed_at",
            "01/02/2024",
            "date_order",
            {"dmy": datetime(2024, 2, 1), "mdy": datetime(2024, 1, 2)},
        ),
        ("value", "1,234", "decimal_mark", {",": 1.234, ".": 1234}),
    ],
)
def test_what_a_column_leaves_open_needs_its_setting(tmp_path, name, text, setting, readings):
    with pytest.raises(WardcastError, match=f"observations.csv.*{name}.*{setting}") as error:
        column(tmp_path, name, [text])
    assert text not in str(error.value)
    for choice, expected in readings.items():
        assert column(tmp_path, name, [text], **{setting: choice}) == [expected]


def test_a_column_that_shows_its_convention_needs_no_setting(tmp_path):
    assert column(tmp_path, "value", ["1.234", "37,5"]) == [1234, 37.5]
    assert column(tmp_path, "value", ["7.352", "37.5"], decimal_mark=",") == [7.352, 37.5]
    assert column(tmp_path, "value", ["7.352", "___"]) == [7.352, None]
    with pytest.raises(WardcastError, match="date_order"):
        column(tmp_path, "observed_at", ["13/01/2024", "01/13/2024", "01/02/2024"])


def test_booleans(tmp_path):
    words = ["yes", "Y", "1", "TRUE", "No", "n", "0", "false", "maybe"]
    lines = ["admission_id,unit,entered_at,is_icu", *(f"1,NA,2024-01-01,{w}" for w in words)]
    (tmp_path / "unit_stays.csv").write_text("\n".join(lines))
    found = load(tmp_path, "unit_stays").sql("select unit, is_icu, _unreadable from raw.unit_stays")
    assert found.fetchall() == [
        *[("NA", True, None)] * 4,
        *[("NA", False, None)] * 4,
        ("NA", None, "is_icu is not yes or no"),
    ]


def test_malformed_rows_are_counted_and_spoil_no_others(tmp_path):
    extra = b"8,2024-01-01\n9,2024-01-01,ph,7,4,pH\n9,2024-01-01,temperature,37,\xb0C\n"
    (tmp_path / "observations.csv").write_bytes(CLEAN.encode() + extra)
    found = readings(tmp_path)
    assert found[:2] == ROWS
    assert sorted(row[-1] for row in found[2:]) == [
        "row has too few or too many columns (row 4)",
        "row has too few or too many columns (row 5)",
        "row is not UTF-8 (row 6)",
    ]


def test_a_header_alone_is_an_empty_table_that_was_given(tmp_path):
    (tmp_path / "infection_onsets.csv").write_text("patient_id,onset_at")
    connection = load(tmp_path, "infection_onsets", "devices")
    assert connection.sql("from raw.infection_onsets").fetchall() == []
    assert connection.sql("from raw.input_tables").fetchall() == [
        ("infection_onsets", True, 0, "available_at"),
        ("devices", False, 0, None),
    ]


def test_parquet_is_typed_in_place(tmp_path):
    duckdb.sql("""
        select 12::bigint admission_id, 7.0::double patient_id, 1 died, date '2024-01-03' died_at,
            timestamptz '2024-01-01 12:00:00+00' admitted_at, '13/01/2024 10:00' discharged_at
    """).write_parquet(str(tmp_path / "admissions.parquet"))
    connection = load(tmp_path, "admissions", timezone="America/New_York")
    assert connection.sql(
        "select admission_id, patient_id, admitted_at, discharged_at, died, died_at_is_date "
        "from raw.admissions"
    ).fetchall() == [("12", "7", datetime(2024, 1, 1, 7), datetime(2024, 1, 13, 10), True, True)]
    assert connection.sql("from loaded.raw__admissions").fetchall() == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "required table admissions is not in .*admissions.csv"),
        ({"admissions.csv": b"admission_id,patient_id\n1,SECRET"}, "admissions.csv.*admitted_at"),
        ({"admissions.csv": b"1,SECRET,2024-01-01"}, "admissions.csv has no header"),
        ({"admissions.csv": b""}, "admissions.csv has no header"),
        ({"admissions.csv": b"HEADER,Patient ID\n"}, "patient_id more than once"),
        ({"admissions.csv": b'HEADER\n1,"SECRET,2024\n2,2,2024\n'}, "quote opened near row 2"),
        ({"admissions.csv.gz": b"SECRET"}, "admissions.csv.gz"),
        ({"admissions.parquet": b"SECRET" * 9}, "admissions.parquet.*Export it again"),
        ({"admissions.csv": b"", "admissions.parquet": b""}, "both"),
    ],
)
def test_errors_name_the_file_and_no_value(tmp_path, files, message):
    for name, content in files.items():
        header = b"admission_id,patient_id,admitted_at"
        (tmp_path / name).write_bytes(content.replace(b"HEADER", header))
    with pytest.raises(WardcastError, match=message) as error:
        load(tmp_path, "admissions")
    assert "SE" not in str(error.value)


@pytest.mark.parametrize(
    ("opening", "later_rows", "closing"),
    [('"open', 1_000_000, ""), ('"open', 60_000, 'shut"'), ('"' + "long " * 3000, 9, "")],
    ids=["never closed in a large file", "closed far later", "opened in a long value"],
)
def test_a_quote_that_swallows_rows_stops_the_run(tmp_path, opening, later_rows, closing):
    row = "007,2024-01-31 20:05:00,temperature,37.5,"
    rows = f"{CLEAN}{row}{opening}\n" + f"{row}\n" * later_rows + f"{row}{closing}\n"
    (tmp_path / "observations.csv").write_text(rows, encoding="utf-8")
    with pytest.raises(WardcastError, match="quote opened near row 4"):
        load(tmp_path, "observations", max_note_characters=100)


def test_a_stray_quote_or_a_long_line_costs_only_its_own_row(tmp_path):
    header, first, second = CLEAN.splitlines()
    lines = [header, f'{second}"a"b', first, second + "x" * 3_000_000, second]
    (tmp_path / "observations.csv").write_text("\r\n".join(lines), encoding="utf-8")
    found = readings(tmp_path, max_note_characters=100)
    assert [row for row in found if row[0]] == ROWS
    assert {row[-1] for row in found if not row[0]} == {
        "row has a stray quote (row 2)",
        "row is too long (row 4)",
    }


def test_a_feed_equals_a_load_from_nothing_and_only_new_files_are_parsed(tmp_path):
    folder = tmp_path / "observations"
    folder.mkdir()
    draw, connection = random.Random(0), duckdb.connect()
    everything = "from raw.observations order by all"
    for step in range(12):
        path = folder / f"{draw.randrange(4)}.csv"
        if path.exists() and draw.random() < 0.4:
            path.unlink()
        else:
            path.write_text(CLEAN.replace("140", str(100 + step)), encoding="utf-8")
            os.utime(path, (0, 0))
        load(tmp_path, "observations", connection=connection)
        assert (
            connection.sql(everything).fetchall()
            == load(tmp_path, "observations").sql(everything).fetchall()
        )
    # A mark on the kept rows outlives a new file, and not a new time zone.
    marked = connection.execute("update loaded.raw__observations set unit = 'kept'").fetchall()
    (folder / "new.csv").write_text(CLEAN, encoding="utf-8")
    count = "select count(*) from raw.observations where unit = 'kept'"
    load(tmp_path, "observations", connection=connection)
    assert connection.sql(count).fetchall() == marked != [(0,)]
    load(tmp_path, "observations", connection=connection, timezone="Asia/Tokyo")
    assert connection.sql(count).fetchall() == [(0,)]


def test_a_days_file_takes_its_date_order_from_earlier_ones(tmp_path):
    (tmp_path / "devices").mkdir()
    connection = duckdb.connect()
    for name, day in enumerate(["31/01/2024", "01/02/2024"]):
        text = f"patient_id,device,started_at\n1,ventilator,{day}"
        (tmp_path / "devices" / f"{name}.csv").write_text(text)
        load(tmp_path, "devices", connection=connection)
    latest = connection.sql("select max(started_at) from raw.devices")
    assert latest.fetchall() == [(datetime(2024, 2, 1),)]


def test_a_failed_load_keeps_the_last_one_and_is_tried_again(tmp_path):
    path = tmp_path / "observations.csv"
    path.write_text(CLEAN, encoding="utf-8")
    connection = load(tmp_path, "observations")
    path.write_text("patient_id,observed_at,concept,value\n1,01/02/2024,ph,7")
    for _ in range(2):
        with pytest.raises(WardcastError, match="date_order"):
            load(tmp_path, "observations", connection=connection)
    assert len(connection.sql("from raw.observations").fetchall()) == 2


def test_parquet_text_is_cleaned_in_just_the_files_that_need_it(tmp_path):
    (tmp_path / "patients").mkdir()
    for name, row in {"a": "'1', 'F'", "b": "' 2 ', 'NA'"}.items():
        rows = duckdb.sql(f"from (values ({row})) as given(patient_id, sex)")
        rows.write_parquet(str(tmp_path / "patients" / f"{name}.parquet"))
    patients = load(tmp_path, "patients").sql("select patient_id, sex from raw.patients")
    assert sorted(patients.fetchall()) == [("1", "F"), ("2", None)]


def test_tables_that_load_together_keep_their_own_malformed_rows(tmp_path):
    files = {
        "observations": ("patient_id,observed_at,concept,value", "p,2024-01-31,wbc,7", 3),
        "devices": ("patient_id,device,started_at", "p,ventilator,2024-01-31", 5),
        "medications": ("patient_id,drug,started_at", "p,cefazolin,2024-01-31", 0),
    }
    for name, (header, row, ragged) in files.items():
        lines = [header, *[row] * 20_000, *["p,cut"] * ragged]
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    connection = load(tmp_path, *files, connection=duckdb.connect())
    for name, (_, _, ragged) in files.items():
        counts = connection.sql(f"select count(patient_id), count(_unreadable) from raw.{name}")
        assert counts.fetchall() == [(20_000, ragged)]


def test_an_item_filter_does_not_hold_the_file_in_memory(tmp_path):
    (tmp_path / "chart.csv").write_text("itemid\n1\n2\n")
    items = "select cast(range as integer) from range(100000) where range != 2"
    meta = {"where": f"itemid in ({items})", "count_by": "itemid"}
    chart = {**NODES["patients"], "name": "chart", "identifier": "chart", "config": {"meta": meta}}
    chart["columns"] = {"itemid": {"data_type": "integer"}}
    connection = load(tmp_path, chart)
    assert connection.sql("select itemid from raw.chart").fetchall() == [(1,)]
    passes = Table.from_node(chart, forgets=False).passes
    sql = f"explain from read_csv('{tmp_path}/chart.csv') where {passes}"
    # Of DuckDB's joins, only this one always builds its hash table from the subquery.
    assert "MARK" in connection.execute(sql).fetchall()[0][1].upper()
