"""Every input row is used, or counted under a reason."""

from datetime import datetime

import duckdb
import pytest

from tests.input.cases import AS_OF, write_hospital
from tests.sites import dbt, make_site


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staging")
    data = write_hospital(folder / "data")
    settings = {"max_note_characters": 100, "min_group_patients": 2, "max_bad_row_share": 0.5}
    site = make_site(folder / "site", data, **settings)
    models = "+data_quality +input_gate rows_set_aside int_unit_stays int_icu_stays"
    dbt(site, "run", "--select", models)
    with duckdb.connect(site.warehouse, read_only=True) as connection:
        yield lambda sql: connection.sql(sql).fetchall()


def test_bad_rows_and_planned_stops_do_not_move_the_clock(rows):
    assert rows("select as_of, next_future_at from staging.data_clock") == [
        (AS_OF, datetime(2203, 1, 1, 8))
    ]


def test_admissions_set_aside(rows):
    found = rows(
        "select record, reason from staging.rows_set_aside where source_table = 'admissions'"
    )
    assert dict(found) == {
        "closed_later": "replaced by a later row",
        "backwards": "discharged_at before admitted_at",
        "dead_before": "died_at before admitted_at",
        "future": "admitted_at in the future",
        "endless": "discharged_at too long after admitted_at",
        "forgotten": "never closed",
        "left_open": "never closed, though the patient was admitted again",
        "inner": "overlaps another admission",
        "procedure": "within another admission",
        "procedure_just_now": "within another admission",
        "last_procedure": "within another admission",
        "long_visit": "overlaps another admission",
        "went_home": "never closed, though the patient was admitted again",
        "stale": "never closed, though the patient was admitted again",
        "conflict": "conflicting rows for one admission_id",
    }


def test_ends_of_admissions(rows):
    assert rows(
        "select admission_id, discharged_at, died_at from staging.stg_admissions "
        "where set_aside is null order by 1"
    ) == [
        ("after_a_test", datetime(2024, 3, 4, 14), None),
        ("again", datetime(2024, 2, 3, 8), None),
        ("around", None, None),
        ("around_and_moved", None, None),
        ("around_just_now", None, None),
        ("closed_later", datetime(2024, 3, 5, 9), None),
        ("dated", datetime(2024, 1, 5, 15), None),
        ("day_case", datetime(2024, 3, 1, 14), None),
        ("died_untimed", None, None),
        ("died_years_later", datetime(2019, 1, 9, 8), None),
        ("ends_soon_after", datetime(2024, 3, 1, 20), None),
        ("good", None, None),
        ("handed_over", datetime(2024, 3, 1, 9), None),
        ("outer", datetime(2024, 1, 20, 8), None),
        ("rehabilitation", datetime(2024, 3, 4, 14), None),
        ("same_day", datetime(2024, 1, 8, 11), datetime(2024, 1, 8, 11)),
        ("today", None, None),
    ]


def test_patients(rows):
    assert rows("select patient_id, set_aside from staging.stg_patients order by all") == [
        ("l", None),
        ("p", "duplicate row"),
        ("p", None),
        *[("twice", "conflicting rows for one patient_id")] * 2,
        (None, "empty patient_id"),
    ]


def test_unit_stays(rows):
    assert dict(
        rows("select unit, set_aside from staging.stg_unit_stays where set_aside > ''")
    ) == {
        "of a bad admission": "its admission is set aside",
        "of no admission": "unknown admission_id",
        "after discharge": "entered_at after discharge",
        "for a century": "end of admission too long after entered_at",
    }


def test_an_impossible_birth_date_gives_no_age(rows):
    ages = dict(rows("select admission_id, age from intermediate.int_admissions"))
    assert (ages["good"], ages["died_years_later"]) == (None, 69)


def test_an_icu_stay_ends_when_the_patient_moves_on_and_not_at_a_visit(rows):
    assert dict(rows("select admission_id, exited_at from intermediate.int_icu_stays")) == {
        "good": None,
        "closed_later": datetime(2024, 3, 3, 9),
        "again": datetime(2024, 2, 2, 10),
        "today": datetime(2024, 3, 9, 20),
    }


def test_a_stay_resumes_after_one_that_lay_within_it(rows):
    assert rows(
        "select unit, strftime(entered_at, '%d %H'), strftime(left_at, '%d %H') "
        "from intermediate.int_unit_stays where admission_id in ('good', 'today') order by 2"
    ) == [
        ("ICU", "01 09", "02 09"),
        ("theatre", "02 09", "02 15"),
        ("ICU", "02 15", None),
        ("ICU at once", "09 08", "09 20"),
        ("home ward", "09 20", None),
    ]


def test_observations_used(rows):
    assert rows(
        "select minute(observed_at), concept, round(value, 6) from staging.stg_observations "
        "where set_aside is null order by 1"
    ) == [
        (1, "fio2", 40),
        (2, "fio2", 40),
        (3, "fio2", 100),
        (4, "fio2", 100),
        (7, "temperature", 37),
        (8, "creatinine", 1),
        (9, "heart_rate", 100),
        (14, "spo2", 97),
        (15, "lactate", 0.9),
        (19, "wbc", 7),
    ]


def test_observations_counted(rows):
    found = rows(
        "select finding, row_count, status from marts.data_quality "
        "where source_table = 'observations'"
    )
    assert {finding: (count, status) for finding, count, status in found} == {
        "used": (10, "used"),
        "implausible value": (2, "bad"),
        "value is not a number": (1, "bad"),
        "unknown patient_id": (1, "bad"),
        "empty patient_id": (1, "bad"),
        "observed_at in the future": (1, "bad"),
        "row has too few or too many columns": (1, "bad"),
        "unmapped concept: colour": (2, "set aside"),
        "unmapped concept": (3, "set aside"),
        "unmapped unit": (1, "set aside"),
        "duplicate row": (1, "set aside"),
        "replaced by a later row": (1, "set aside"),
        "not yet known": (1, "set aside"),
    }
    assert [count for _, count, _ in found] == sorted((row[1] for row in found), reverse=True)


def test_a_name_that_one_patient_has_is_listed_but_not_published(rows):
    names = "select unmapped_name from {} where unmapped_name is not null"
    assert set(rows(names.format("marts.data_quality"))) == {("colour",), ("XYZ",)}
    assert "private" not in str(rows("from marts.data_quality")).lower()
    private = {name.lower() for (name,) in rows(names.format("intermediate.int_findings"))}
    assert private >= {"call mrs private", "furlongs for crp", "planned", "gram_stain"}


def test_orders(rows):
    assert rows(
        "select drug, coalesce(set_aside, cast(stopped_at as varchar)) "
        "from staging.stg_medications order by all"
    ) == [
        ("backwards", "stopped_at before started_at"),
        ("day before", "stopped_at before started_at"),
        *[("meropenem", None)] * 2,
        ("one day", "2024-03-03 00:00:00"),
        ("planned", None),
        ("stopped later", "2024-03-04 08:00:00"),
        ("stopped later", "replaced by a later row"),
        ("until further notice", None),
    ]


def test_cultures(rows):
    assert rows(
        "select specimen_id, result, organism from staging.stg_microbiology "
        "where set_aside is null and specimen = 'blood' and test = 'culture' order by all"
    ) == [
        ("bottle", "negative", None),
        ("cancelled", "cancelled", None),
        ("negative", "negative", None),
        ("resulted", "positive", "E. coli"),
        ("staph", "positive", "Coagulase negative staphylococcus"),
        ("unreleased", None, None),
    ]


def test_a_positive_in_faeces_with_none_for_its_organism_is_a_positive_stool(rows):
    assert rows(
        "select specimen, result, organism from staging.stg_microbiology "
        "where specimen_id = 'faeces'"
    ) == [("stool", "positive", None)]


def test_monitors_devices_and_notes(rows):
    assert rows(
        "select heart_rate, spo2 from staging.stg_monitor_vitals "
        "where set_aside is null and patient_id = 'p'"
    ) == [(None, 95)]
    assert rows("select device, set_aside from staging.stg_devices") == [("central_line", None)]
    assert rows("select text, set_aside from staging.stg_notes") == [(None, "text too long")]


def test_counts_add_up_to_the_input(rows):
    assert rows(
        "select source_table, sum(row_count) from marts.data_quality where status <> 'note' "
        "group by all order by all"
    ) == rows("select source_table, row_count from raw.input_tables where row_count > 0 order by 1")


def test_notes_on_tables(rows):
    assert set(rows("select source_table, finding, row_count from marts.data_quality")) >= {
        ("infection_onsets", "table is absent", 0),
        ("infection_reviews", "no rows", 0),
        ("unit_stays", "absent columns: bed", 13),
        ("unit_stays", "not closed, so ended where a later stay begins", 1),
        ("admissions", "birth_date gives an impossible age, which is left empty", 1),
        ("admissions", "died, but has neither died_at nor discharged_at, and so is still open", 1),
        (
            "microbiology",
            "C. difficile test on a specimen that is not stool, which no label uses",
            1,
        ),
        ("admissions", "no usable row in patients", 12),
        ("medications", "unmapped drug", 4),
        ("medications", "unmapped route: XYZ", 2),
        ("microbiology", "unmapped test", 1),
        ("microbiology", "unmapped result", 1),
        ("monitor_vitals", "an implausible sign is left empty", 1),
    }
