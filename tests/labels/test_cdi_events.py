import pandas as pd
import pytest

from tests.labels.cdi_cases import CDI_CASES
from tests.labels.records import at
from tests.sites import query


@pytest.fixture(scope="module")
def events(cases_site):
    return query(cases_site, "from marts.cdi_events order by collected_at")


def of(table, case):
    return table[table["patient_id"] == f"stool: {case}"]


@pytest.mark.parametrize("case", CDI_CASES)
def test_onset_and_episode(events, case):
    found = of(events, case)
    assert list(zip(found["onset"], found["episode"], strict=True)) == CDI_CASES[case][1]


def test_event_has_its_place_and_time(events):
    event = of(events, "last test positive").squeeze()
    assert (event["unit"], event["hospital_day"], event["known_at"]) == ("West", 5, at(105))
    assert event["reason"] == "Positive PCR on hospital day 5; no earlier positive."


def test_only_a_specimen_from_outside_hospital_has_no_admission(events):
    assert pd.isna(of(events, "at home")["admission_id"].item())
    assert pd.notna(of(events, "emergency department")["admission_id"].item())


def test_a_reversed_positive_is_remembered_for_the_time_it_stood(cases_site):
    results = query(cases_site, "from intermediate.int_cdi_results where is_positive")
    result = of(results, "last test negative").squeeze()
    assert (result["known_at"], result["superseded_at"]) == (at(102), at(105))
