"""Daily rows, daily flags and static features, on patients made to sit on each rule's edge."""

import pandas as pd
import pytest

from tests.sites import dbt, make_site, query, write_tables

ADMISSIONS = """
    admission_id,patient_id,admitted_at,discharged_at,died,admission_type,admission_location,insurance
    case,case,2024-03-01 15:00,2024-03-20 10:00,false,EW EMER.,EMERGENCY ROOM,Medicare
    early,early,2024-03-01 15:00,2024-03-09 10:00,false,ELECTIVE,PHYS REFERRAL/NORMAL DELI,Self Pay
    dies,dies,2024-03-01 15:00,2024-03-04 00:00,true,Urgent,TRANSFER FROM SKILLED NUR,Private
    neighbour,neighbour,2024-03-08 09:00,2024-03-14 10:00,false,odd,TRANSFER FROM HOSP/EXTRAM,
    pending,pending,2024-03-24 09:00,,false,,ED,
    before,again,2023-12-01 09:00,2023-12-10 09:00,false,,,
    again,again,2024-03-01 09:00,2024-03-06 09:00,false,,Educational visit,
    drugs,drugs,2024-03-01 09:00,2024-03-08 09:00,false,,,
    brief,brief,2024-03-01 09:00,2024-03-01 23:00,false,,,
"""
PATIENTS = """
    patient_id,birth_date,sex,ethnicity
    case,1950-03-02,F,Caucasian
    early,1980-01-01,M,HISPANIC/LATINO - PUERTO RICAN
    dies,,,Non-Hispanic Black
    neighbour,,,UNKNOWN/NOT SPECIFIED
    pending,,,
    again,,,
    drugs,,,
    brief,,,
"""
UNIT_STAYS = """
    admission_id,unit,is_icu,entered_at,left_at
    case,west,false,2024-03-01 15:00,2024-03-12 12:00
    case,east,false,2024-03-12 12:00,
    neighbour,icu,true,2024-03-08 09:00,2024-03-09 09:00
    neighbour,west,false,2024-03-09 09:00,
    before,north,false,2023-12-01 09:00,
"""
MICROBIOLOGY = """
    patient_id,specimen_id,collected_at,available_at,specimen,test,result,organism
    case,s1,2024-03-09 08:00,2024-03-10 08:00,stool,cdiff_pcr,positive,
    early,s2,2024-03-03 08:00,2024-03-03 20:00,stool,cdiff_pcr,positive,
    pending,s3,2024-03-29 08:00,2024-04-02 08:00,stool,cdiff_pcr,positive,
    again,s4,2024-02-27 12:00,2024-03-02 08:00,stool,cdiff_toxin,positive,
    drugs,s5,2024-03-02 08:00,2024-03-04 08:00,blood,culture,positive,Escherichia coli
    drugs,s6,2024-03-03 08:00,2024-03-05 08:00,stool,culture,positive,Salmonella
    drugs,s7,2024-03-05 08:00,2024-03-05 12:00,stool,cdiff_pcr,negative,
    drugs,s8,2024-03-05 08:00,2024-03-06 12:00,nose,screen,positive,MRSA
"""
MEDICATIONS = """
    patient_id,drug,route,started_at,stopped_at
    drugs,Ceftriaxone,IV,2024-03-02 10:00,2024-03-04 00:00
    drugs,Gentamicin,IV,2024-03-03 10:00,2024-03-04 10:00
    drugs,Vancomycin,PO,2024-03-06 10:00,
    drugs,Fidaxomicin,PO,2024-03-06 10:00,
    drugs,Pantoprazole,PO,2024-03-05 10:00,
    drugs,Famotidine,IV,2024-03-01 10:00,2024-03-01 10:00
    again,Ceftriaxone,IV,2023-12-01 10:00,
    again,Ceftriaxone,IV,2024-03-03 10:00,2024-03-03 12:00
"""
NOTES = """
    note_id,patient_id,written_at,available_at,note_type,text
    n1,again,2024-03-02 22:00,2024-03-03 01:00,progress,History of diabetes. No dementia.
    n2,again,2023-12-08 09:00,2023-12-08 09:00,discharge summary,Known cirrhosis.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    data = write_tables(
        folder / "data",
        patients=PATIENTS,
        admissions=ADMISSIONS,
        unit_stays=UNIT_STAYS,
        microbiology=MICROBIOLOGY,
        medications=MEDICATIONS,
        notes=NOTES,
    )
    site = make_site(folder / "site", data, as_of="2024-04-01 00:00")
    dbt(site, "run", "--select", "+cdi_days", "+cdi_static", "+cdi_aligned")
    return site


def daily(site, table, admission, column, where="true"):
    found = query(
        site,
        f"""select {column} as value from features.{table}
        where admission_id = '{admission}' and {where} order by scored_at""",
    )
    return [None if pd.isna(value) else value for value in found["value"]]


@pytest.mark.parametrize(
    ("admission", "outcomes"),
    [
        ("case", ["none"] * 3 + ["cdi"] * 5),
        ("early", ["censored"] * 2),
        ("dies", ["death"] * 2),
        ("neighbour", ["none"] + ["discharge"] * 5),
        ("pending", ["none"] * 3 + ["censored"] * 5),
        ("brief", []),
    ],
)
def test_rows_run_from_day_two_until_a_known_positive_or_leaving(site, admission, outcomes):
    assert daily(site, "cdi_days", admission, "outcome") == outcomes
    assert daily(site, "cdi_days", admission, "hospital_day") == list(range(2, len(outcomes) + 2))


def test_features_go_on_whatever_a_specimen_shows(site):
    assert len(daily(site, "cdi_static", "case", "age")) == 19
    assert daily(site, "cdi_aligned", "case", "lag_1", "concept = 'antibiotic'") == [0] * 19


def test_hindsight_columns(site):
    exits = daily(site, "cdi_days", "case", "outcome_exit_day")
    assert exits == pytest.approx([7, 8, 9] + [9 + 8 / 24] * 5)
    assert set(daily(site, "cdi_days", "case", "outcome_onset_known_at")) == {
        pd.Timestamp("2024-03-10 08:00")
    }
    assert all(daily(site, "cdi_days", "case", "outcome_is_settled"))
    assert not any(daily(site, "cdi_days", "pending", "outcome_is_settled"))
    for admission in ("early", "pending"):
        assert set(daily(site, "cdi_days", admission, "outcome_onset_at")) == {None}


@pytest.mark.parametrize(
    ("flag", "days"),
    [
        ("antibiotic", [2, 3, 4]),
        ("high_risk_antibiotic", [2, 3]),
        ("proton_pump_inhibitor", [5, 6, 7]),
        ("h2_antagonist", [1]),
        ("culture_collected", [2]),
        ("culture_positive", [4]),
        ("screen_positive", [6]),
    ],
)
def test_daily_flags_ignore_tests_and_treatment_for_cdi(site, flag, days):
    found = daily(site, "cdi_aligned", "drugs", "lag_1", f"concept = '{flag}'")
    assert found == [day in days for day in range(1, 8)]


@pytest.mark.parametrize(
    ("admission", "groups"),
    [
        ("case", "white emergency emergency_department medicare"),
        ("early", "hispanic referral self_pay"),
        ("dies", "black urgent care_facility private"),
        ("neighbour", "hospital"),
        ("pending", "emergency_department"),
        ("again", ""),
    ],
)
def test_free_text_is_grouped(site, admission, groups):
    row = query(site, f"from features.cdi_static where admission_id = '{admission}' limit 1")
    flags = row.filter(regex="^(ethnicity|admission_type|admission_location|insurance)_")
    found = flags.columns[flags.astype("boolean").fillna(False).iloc[0].to_numpy(bool)]
    names = found.str.replace("^(ethnicity|admission_[a-z]+|insurance)_", "", regex=True)
    assert list(names) == groups.split()


def test_an_earlier_positive_counts_once_its_result_is_known(site):
    assert daily(site, "cdi_static", "again", "had_cdi") == [False, True, True, True, True]
    assert daily(site, "cdi_static", "again", "days_since_cdi") == [None, 4.5, 5.5, 6.5, 7.5]
    assert not any(daily(site, "cdi_static", "before", "had_cdi"))


def test_earlier_admissions(site):
    columns = "[earlier_admissions, admissions_past_year, coalesce(days_since_discharge, -1)]::text"
    assert set(daily(site, "cdi_static", "again", columns)) == {"[1.0, 1.0, 82.0]"}
    assert set(daily(site, "cdi_static", "before", columns)) == {"[0.0, 0.0, -1.0]"}


def test_antibiotic_days_leave_the_window_after_ninety(site):
    # The first course ran from 1 to 10 December, and 90 days before 2 March is 3 December.
    assert daily(site, "cdi_static", "again", "recent_antibiotic_days") == [8, 7, 7, 6, 5]


def test_pressure_counts_known_cases_while_they_share_the_unit(site):
    assert daily(site, "cdi_static", "neighbour", "unit_cdi_cases") == [0, 0, 1, 1, 0, 0]
    assert daily(site, "cdi_static", "neighbour", "unit_cdi_case_days") == [0, 0, 1, 2, 2, 2]
    assert daily(site, "cdi_static", "neighbour", "in_icu") == [True] + [False] * 5
    assert set(daily(site, "cdi_static", "drugs", "unit_cdi_cases")) == {None}


def test_history_counts_from_when_its_note_may_be_used(site):
    assert daily(site, "cdi_static", "again", "history_of_diabetes") == [False] * 2 + [True] * 3
    assert not any(daily(site, "cdi_static", "again", "history_of_dementia"))
    assert not any(daily(site, "cdi_static", "before", "history_of_cirrhosis"))
    assert all(daily(site, "cdi_static", "again", "history_of_cirrhosis"))
