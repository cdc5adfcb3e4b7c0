import pytest

from tests.labels.icu_cases import ICU_CASES
from tests.labels.records import hour_of
from tests.sites import query


@pytest.fixture(scope="module")
def infections(cases_site):
    return {
        row.patient_id: (
            hour_of(row.onset_at),
            hour_of(row.known_at),
            row.on_antimicrobials_at_onset,
        )
        for row in query(cases_site, "from marts.icu_infections").itertuples()
    }


@pytest.fixture(scope="module")
def candidates(cases_site):
    return query(cases_site, "from marts.icu_infection_candidates order by onset_at")


@pytest.mark.parametrize("case", ICU_CASES)
def test_onset_and_when_it_is_known(infections, case):
    assert (infections[case][:2] if case in infections else None) == ICU_CASES[case][1]


def test_a_child_has_no_label(infections):
    assert "child" not in infections


def test_tangled_patients_follow_the_plain_rules(infections, tangled):
    expected = {name: patient.first_infection() for name, patient in tangled.items()}
    assert {name: infections.get(name) for name in tangled} == expected
    assert sum(bool(found and found[2]) for found in expected.values()) > 20
    assert sum(found is None for found in expected.values()) > 100


def test_exposure_at_each_landmark_follows_the_plain_rules(cases_site, tangled):
    rows = query(
        cases_site,
        """
        from intermediate.int_icu_scoring_times
        left join intermediate.int_icu_antimicrobial_exposure
            using (patient_id, icu_stay_id, _landmark_index)
        where patient_id like 'tangled %'
        """,
    )
    assert len(rows) > 2000
    for row in rows.itertuples():
        found = (row.on_antimicrobials, row.antimicrobials_so_far, row.antimicrobial_hours)
        assert found == tangled[row.patient_id].exposure(hour_of(row.landmark_at))


@pytest.mark.parametrize(
    ("case", "statuses"),
    [
        ("culture pairs once", ["too_early", "change_of_treatment"]),
        ("rejected, so the next counts", ["rejected", "counted"]),
        ("added", ["counted", "not_first"]),
        ("added after exit", ["outside_stay"]),
        ("ruling on nothing", ["unmatched_review", "counted"]),
    ],
)
def test_every_candidate_has_its_verdict(candidates, case, statuses):
    assert candidates.loc[candidates["patient_id"] == case, "status"].tolist() == statuses


def test_reason_is_in_words(candidates):
    assert candidates.loc[candidates["patient_id"] == "culture first", "reason"].item() == (
        "New course of piperacillin-tazobactam after 48 h without antimicrobials, "
        "dated back to its blood culture."
    )


def test_an_order_with_a_date_alone_is_unseen_until_that_day_ends(cases_site):
    first = query(
        cases_site,
        """
        select min(landmark_hour) as hour
        from intermediate.int_icu_scoring_times
        join intermediate.int_icu_antimicrobial_exposure
            using (patient_id, icu_stay_id, _landmark_index)
        where patient_id = 'date alone, not all later' and on_antimicrobials
        """,
    )
    assert first["hour"].item() == 72
