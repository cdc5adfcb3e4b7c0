from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest

from tests.labels.cdi_cases import CDI_CASES
from tests.sites import query
from wardcast_models.rates import with_poisson_rates


def test_intervals_are_garwoods():
    counts = pa.table(
        {"events": [0, 1, 10, None, 3], "days": [1000, 500, 1000, 9, 0], "per_days": [1000] * 5}
    )
    rates = with_poisson_rates(counts).select(["rate", "lower", "upper"]).to_pylist()
    expected = [(0, 0, 3.6889), (2, 0.0506, 11.1433), (10, 4.7954, 18.3904)]
    assert [tuple(row.values()) for row in rates] == [
        *(pytest.approx(row, abs=1e-4) for row in expected),
        *[(None, None, None)] * 2,
    ]


def test_patient_days_are_a_count_of_beds_at_midnight(cases_site, records):
    stays = pd.DataFrame(records.tables["unit_stays"])
    entered = pd.to_datetime(stays["entered_at"])
    left = pd.to_datetime(stays["left_at"].fillna("2020-06-28 18:00:00"))
    # Each of these has one patient, and so its name is not published.
    stays["unit"] = stays["unit"].replace(["North", "PICU"], "Other units")
    expected = Counter()
    for date in pd.date_range("2020-01-01", "2020-07-01"):
        midnight = date + pd.Timedelta(days=1)
        present = stays.loc[(entered < midnight) & (midnight <= left), "unit"]
        expected.update((unit, date.month) for unit in present)
    days = query(cases_site, "from marts.patient_days where patient_days > 0")
    by_month = days[days["level"] == "unit_month"].itertuples()
    assert {(row.unit, row.month.month): row.patient_days for row in by_month} == expected
    totals = days.groupby("level")[["patient_days", "icu_days"]].sum()
    adult_icu_days = sum(count for (unit, _), count in expected.items() if unit == "ICU")
    assert totals.to_numpy().tolist() == [[expected.total(), adult_icu_days]] * 4


def test_cdi_rate_counts_hospital_onset_incident_events_where_collected(cases_site):
    rates = query(
        cases_site,
        "from marts.infection_rates where measure = 'hospital_onset_cdi' and level = 'unit'",
    ).set_index("unit")
    events = sum(found.count(("hospital", "incident")) for _, found in CDI_CASES.values())
    assert rates.loc[rates["events"] > 0, "events"].to_dict() == {"East": 1, "West": events - 1}
    # Every one of these patients spends three midnights on East.
    assert rates.loc["East", "rate"] == pytest.approx(10_000 / (3 * len(CDI_CASES)))


def test_icu_rate_is_given_with_and_without_the_treated(cases_site):
    treated = query(cases_site, "from marts.icu_infections")["on_antimicrobials_at_onset"]
    days = query(cases_site, "from marts.patient_days where level = 'hospital'")["icu_days"].item()
    rates = query(cases_site, "from marts.infection_rates where level = 'hospital'")
    rate = rates.set_index("measure")["rate"]
    assert rate["icu_infection"] == pytest.approx(1000 * len(treated) / days)
    assert rate["icu_infection_off_antimicrobials"] == pytest.approx(1000 * sum(~treated) / days)


def test_only_the_unfinished_month_is_provisional(cases_site):
    months = query(
        cases_site, "select distinct month from marts.infection_rates where is_provisional"
    )
    assert months["month"].tolist() == [pd.Timestamp("2020-06-01")]


def test_antibiotic_days_count_dates_and_leave_out_antifungals(cases_site):
    row = query(
        cases_site, "from marts.antibiotic_days where unit = 'Other units' and month = '2020-06-01'"
    )
    counts = row[
        ["patient_days", "antibiotic_days", "high_risk_antibiotic_days", "days_of_therapy"]
    ]
    assert counts.squeeze().tolist() == [5, 4, 3, 6]


def test_attrition_ends_at_the_labels(cases_site):
    steps = query(cases_site, "from marts.cohort_attrition order by step").groupby("cohort")
    assert steps.get_group("icu_admissions")["removed"].iloc[-1] == 1
    stays = query(
        cases_site,
        """
        select count(*) as at_risk, count(outcome_onset_at) as infected
        from intermediate.int_icu_scoring_times where landmark_hour = 48 and outcome_in_cohort
        """,
    )
    assert steps.get_group("icu_stays")["remaining"].tolist()[-2:] == stays.squeeze().tolist()
    events = [event for _, found in CDI_CASES.values() for event in found]
    assert steps.get_group("cdi_specimens")["remaining"].tolist()[1:] == [
        len(events),
        sum(episode != "duplicate" for _, episode in events),
        sum(episode == "incident" for _, episode in events),
        events.count(("hospital", "incident")),
    ]
