"""The daily scores and the paper's study, from a simulated hospital's files to the marts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import auc

from benchmarks.crest_sites import opened
from tests.sites import dbt, make_site, query
from wardcast.simulator import Hospital, simulate
from wardcast.stages.crest_study import study_cohorts

MODELS = {"static", "dynamic", "temporal", "crest", "lasso", "xgboost"}
TABLES = "cdi_risk cdi_learners cdi_selection cdi_selected_features cdi_coefficients"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cdi")
    hospital = Hospital(
        700, 3, icu_share=0.1, readings_per_day=10, monitors=False, cdi_rate_ratio=30
    )
    simulate(folder / "data", hospital)
    site = make_site(
        folder / "site",
        folder / "data",
        crest_study=True,
        folds=3,
        min_training_events=20,
    )
    wanted = [
        *TABLES.split(),
        "crest_study_classifiers",
        "crest_study_roc",
        "crest_study_selection",
    ]
    dbt(site, "run", "--select", *(f"+{name}" for name in wanted))
    return site


def test_every_patient_day_has_a_risk_from_every_model_and_one_champion(site):
    days = query(
        site,
        """select count(risk) as risks, sum(is_champion::int) as champions
        from features.cdi_days
        left join marts.cdi_risk using (admission_id, hospital_day, scored_at)
        group by admission_id, hospital_day""",
    )
    assert days.drop_duplicates().values.tolist() == [[len(MODELS), 1]]


def test_the_champion_is_the_best_in_cross_validation_and_gives_reasons(site):
    risks = query(
        site,
        """select model, is_champion, outcome = 'cdi' as event,
            rank() over (partition by model order by risk) as position
        from marts.cdi_risk join features.cdi_days using (admission_id, scored_at)
        where split = 'cross_validation' and outcome_is_settled and outcome <> 'censored'""",
    )
    best = risks[risks["event"]].groupby("model")["position"].mean().idxmax()
    assert set(risks.loc[risks["is_champion"], "model"]) == {best}
    reasons = query(site, "select reason_1 from learning.cdi_scores where is_champion")["reason_1"]
    assert reasons.notna().mean() > 0.5
    assert not set(reasons) & MODELS


def test_the_search_is_published(site):
    chosen = query(
        site, "select model, count(*) from marts.cdi_learners where is_chosen group by 1"
    )
    assert dict(chosen.values) == dict.fromkeys(MODELS - {"xgboost"}, 3)
    assert len(query(site, "from marts.cdi_selection")) == 3 * 3 * (20 + 10)
    for table in ("cdi_selected_features", "cdi_coefficients"):
        assert query(site, f"from marts.{table}").notna().all().all()


def test_the_study_samples_two_controls_for_each_late_case(site):
    groups = query(site, "from marts.crest_study_cohort").groupby("study_group")["admission_id"]
    late = query(
        site,
        """select admission_id from marts.cdi_events group by 1
        having min(hospital_day) > 5 and arg_min(episode, collected_at) <> 'duplicate'""",
    )
    unsettled = set(groups.get_group("outcome not settled"))
    assert set(groups.get_group("case")) == set(late["admission_id"]) - unsettled
    assert groups.size()["control"] == 2 * groups.size()["case"]


def test_the_study_cuts_cases_before_diagnosis_and_freezes_the_static_set(site):
    collected = query(
        site, "select admission_id, min(collected_at) from marts.cdi_events group by 1"
    )
    with opened(site) as warehouse:
        by_days_ahead, first_days = study_cohorts(warehouse)
    case = first_days.rows["event"]
    diagnosed_on = pd.to_datetime(first_days.rows["stay_id"].map(dict(collected.values))).dt.floor(
        "D"
    )
    for days, cohort in by_days_ahead.items():
        last_day_seen = cohort.rows["scored_at"] - pd.Timedelta(days=1)
        assert ((diagnosed_on - last_day_seen)[case] == pd.Timedelta(days=days)).all()
        assert cohort.rows["scored_at"][~case].equals(by_days_ahead[1].rows["scored_at"][~case])
        assert cohort.features["static"]["days_in_hospital"].between(0, 1).all()
        flags_seen = cohort.features["synopsis"]["antibiotic__readings"]
        np.testing.assert_array_equal(flags_seen, cohort.rows["time"] - 1)
    assert (first_days.features["synopsis"]["antibiotic__readings"] == 5).all()


def test_the_study_reports_every_experiment(site):
    results = query(site, "from marts.crest_study_classifiers")
    sizes = results.groupby(["alignment", "days_ahead"]).size().to_dict()
    # Four learners and the best for each set; the second order adds averaging.
    assert sizes == {("first_days", 1): 5} | {("most_recent_days", n): 21 for n in range(1, 6)}
    one_day = results.query("days_ahead == 1 and alignment == 'most_recent_days'")
    curves = query(site, "from marts.crest_study_roc order by all").groupby(["model", "learner"])
    for row in one_day.itertuples():
        curve = curves.get_group((row.model, row.learner))
        area = auc(curve["false_positive_rate"], curve["true_positive_rate"])
        assert area == pytest.approx(row.auc)
    assert len(query(site, "from marts.crest_study_selection")) == 3 * (20 + 10)
