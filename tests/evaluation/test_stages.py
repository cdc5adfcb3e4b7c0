import ibis
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from wardcast.settings import default_settings
from wardcast.stages.alerts import alerts, thresholds
from wardcast.stages.evaluation import estimates

SETTINGS = default_settings() | {"bootstrap_replicates": 20}
START, TRAINED = pd.Timestamp("2024-01-01"), pd.Timestamp("2024-02-10")


@pytest.fixture(scope="module")
def scores():
    """ICU stays with six landmarks each, of which the last follows any onset."""
    random = np.random.default_rng(0)
    patient, step = np.divmod(np.arange(1800), 6)
    infected = patient % 7 == 0
    scored_at = START + pd.to_timedelta(5 * patient + 8 * step, "h")
    onset_at = (scored_at + pd.to_timedelta(36 - 8 * step, "h")).where(infected)
    rows = pd.DataFrame(
        {
            "task": "icu",
            "model": "lmcr",
            "model_version": "1",
            "is_champion": True,
            **dict.fromkeys(["patient_id", "admission_id", "stay_id"], patient.astype(str)),
            "time_point": 48 + 8 * step,
            "scored_at": scored_at,
            "trained_as_of": TRAINED,
            "risk": expit(random.normal(infected - 3.0)),
            "split": np.where(patient % 5, "cross_validation", "test"),
            "in_cohort": ~infected | (step < 5),
            "outcome": np.where(infected & (step >= 2), "infection", "none"),
            "outcome_is_settled": patient < 280,
            "outcome_onset_at": onset_at,
            "outcome_onset_known_at": onset_at + pd.Timedelta(hours=10),
            "exit_time": 72.0 + 8 * step,
            "age": np.where(patient % 2, 65, 64),
            "sex": np.where(patient % 3, "female", None),
            **dict.fromkeys(["ethnicity", "unit", "bed"], "a"),
        }
    )
    other = rows.assign(model="boosted", is_champion=False, risk=random.random(len(rows)))
    return pd.concat([rows, other], ignore_index=True)


def performance(scores):
    found = ibis.memtable(estimates(ibis.memtable(scores), SETTINGS))
    return found.filter(found.analysis == "overall")


def alert_tables(scores, judged=None, **settings):
    table = ibis.memtable(scores)
    yields = thresholds(
        table, performance(scores if judged is None else judged), SETTINGS | settings
    )
    raised = alerts(table, ibis.memtable(yields), SETTINGS | settings)
    return yields.to_pandas().query("is_in_force").set_index("split"), raised.to_pandas()


@pytest.fixture(scope="module")
def by_budget(scores):
    return alert_tables(scores)


def test_only_settled_scores_in_the_cohort_are_judged_whatever_their_order(scores):
    table = estimates(ibis.memtable(scores), SETTINGS)
    found = table.to_pandas().query("model == 'lmcr' and split == 'test' and metric == 'auroc'")
    rows = scores.query("model == 'lmcr' and split == 'test' and in_cohort and outcome_is_settled")
    for subgroup, group in {
        "a": rows,
        "unknown": rows[rows["sex"].isna()],
        "65 to 79": rows[rows["age"] == 65],
    }.items():
        assert found.loc[found["subgroup"] == subgroup, "estimate"].iloc[0] == pytest.approx(
            roc_auc_score(group["outcome"] == "infection", group["risk"])
        )
    assert table.equals(estimates(ibis.memtable(scores.iloc[::-1]), SETTINGS))


def test_the_budget_is_just_met_on_the_scores_of_training(scores, by_budget):
    _, raised = by_budget
    training = "model == 'lmcr' and split == 'cross_validation' and scored_at <= @TRAINED"
    budget = len(scores.query(training)) / 3 * 10 / 100
    assert len(raised.query(training)) == int(budget)


def test_test_patients_do_not_move_the_threshold(scores, by_budget):
    changed, _ = alert_tables(scores.assign(risk=scores["risk"].mask(scores["split"] == "test", 1)))
    assert changed["threshold"].equals(by_budget[0]["threshold"])


def test_later_scores_and_outcomes_change_no_alert(scores, by_budget):
    cut = TRAINED + pd.Timedelta(days=9)
    _, earlier = alert_tables(
        scores[scores["scored_at"] <= cut].assign(outcome="censored", in_cohort=True), scores
    )
    later = by_budget[1]
    assert set(earlier["alert_id"]) == set(later.loc[later["scored_at"] <= cut, "alert_id"])
    assert len(earlier) < len(later) == later["alert_id"].nunique()


def test_the_published_alerts_are_the_ones_counted(by_budget):
    in_force, raised = by_budget
    assert in_force["alerts"].to_dict() == raised["split"].value_counts().to_dict()


def test_verdicts_and_lead_time_at_a_set_threshold(scores):
    in_force, raised = alert_tables(scores, icu_alert_threshold=0, icu_alert_silence_hours=0)
    verdicts = raised.groupby("stay_id")["verdict"].agg(list)
    assert verdicts["7"] == ["early"] * 2 + ["true"] * 3 + ["after_onset"]
    assert (verdicts["8"], verdicts["290"]) == (["false"] * 6, ["unjudged"] * 6)
    columns = ["basis", "sensitivity", "median_lead_hours", "median_hours_before_known"]
    assert in_force.loc["test", columns].to_list() == ["setting", 1, 20, 30]


def test_a_budget_is_not_spent_without_cross_validation_scores(scores):
    in_force, raised = alert_tables(scores.assign(split="test"))
    assert in_force.empty and raised.empty


def test_a_champion_no_better_than_chance_raises_no_alert_and_says_why(scores):
    scores = scores.assign(is_champion=scores["model"] == "boosted")
    assert alert_tables(scores)[1].empty
    yields = thresholds(ibis.memtable(scores), performance(scores), SETTINGS).to_pandas()
    reasons = yields.groupby("model")["withheld_reason"].first()
    assert "not clearly better than chance" in reasons["boosted"] and reasons["lmcr"] is None


def test_a_small_subgroup_has_no_estimate_and_no_name(scores):
    patient = scores["patient_id"].astype(int)
    named = scores.assign(ethnicity=np.select([patient < 13, patient < 27], ["ten", "eleven"], "a"))
    found = estimates(ibis.memtable(named), SETTINGS).to_pandas()
    groups = found.query("dimension == 'ethnicity'").groupby("split")["subgroup"].agg(set)
    assert groups.to_dict() == {"cross_validation": {"a", "eleven"}, "test": {"a"}}


def test_without_scores_the_tables_are_empty_but_typed(scores):
    none = ibis.memtable(scores).limit(0)
    yields = thresholds(none, performance(scores), SETTINGS)
    for table in estimates(none, SETTINGS), yields, alerts(none, ibis.memtable(yields), SETTINGS):
        assert len(table) == 0
        assert table.schema.field("threshold").type == "double"
