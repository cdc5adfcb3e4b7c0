from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from wardcast_models.cohort import UNSEEN, Cohort
from wardcast_models.ensemble import Ensemble
from wardcast_models.icu_boosting import IcuBoosted, graded_outcome
from wardcast_models.risk_model import NotTrainableError


def make_cohort(patients, seed=0):
    """One row a patient. Fever and hypothermia both raise the hazard, and so does lactate."""
    random = np.random.default_rng(seed)
    names = ["temperature", "lactate", *(f"noise_{number}" for number in range(18))]
    features = pd.DataFrame(random.normal(size=(patients, len(names))), columns=names, dtype="f4")
    hazard = np.exp(-7.8 + features["temperature"].abs() + 0.7 * features["lactate"]).to_numpy()
    wait = random.exponential(1 / hazard)
    rows = pd.DataFrame(
        {
            "patient_id": np.arange(patients).astype(str),
            "time": 48.0,
            "fold": np.arange(patients) % 3,
            "event": wait <= 24,
            "onset_time": np.where(wait <= 72, 48 + wait, np.nan),
            "weight": 1.0,
        }
    )
    return Cohort(rows, {"covariates": features}, 24), -np.expm1(-24 * hazard)


def unseen(cohort):
    return replace(cohort, rows=cohort.rows[["patient_id", "time"]].assign(fold=UNSEEN))


@pytest.fixture(scope="module")
def boosted():
    return IcuBoosted().fit(make_cohort(8000)[0])


def test_a_later_onset_earns_less_the_later_it_comes():
    onsets = [49, 72, 72.001, 144, np.nan]
    rows = pd.DataFrame({"time": 48, "onset_time": onsets, "event": np.less_equal(onsets, 72)})
    graded = graded_outcome(Cohort(rows, {}, 24))
    np.testing.assert_allclose(graded, [1, 1, 0.5, 0.5 / np.e, 0], atol=1e-4)


def test_boosted_risk_is_of_the_real_outcome_in_new_patients(boosted):
    cohort, truth = make_cohort(20_000, seed=1)
    risk, event = boosted.predict(unseen(cohort))["risk"], cohort.rows["event"]
    assert roc_auc_score(event, risk) > roc_auc_score(event, truth) - 0.04
    assert risk.mean() == pytest.approx(truth.mean(), rel=0.15)
    strongest = boosted.contributions(unseen(cohort)).abs().mean().nlargest(2)
    assert set(strongest.index) == {"temperature", "lactate"}


def test_a_stored_boosted_model_gives_the_same_risks(boosted):
    cohort = unseen(make_cohort(200, seed=2)[0])
    assert IcuBoosted.from_files(boosted.to_files()).predict(cohort).equals(boosted.predict(cohort))


def test_later_onsets_of_a_fold_do_not_reach_the_trees_that_score_it():
    cohort, _ = make_cohort(2500)
    rows = cohort.rows
    moved = rows["onset_time"].mask((rows["fold"] == 0) & ~rows["event"], 80.0)
    changed = replace(cohort, rows=rows.assign(onset_time=moved))
    before, after = (IcuBoosted().fit(each).to_files() for each in (cohort, changed))
    assert before["fold_0_bag_0.ubj"] == after["fold_0_bag_0.ubj"]
    assert before["fold_1_bag_0.ubj"] != after["fold_1_bag_0.ubj"]


@pytest.fixture(scope="module")
def scored():
    """Two calibrated models that each know one of the two risk factors."""
    cohort, _ = make_cohort(40_000)
    features, event = cohort.features["covariates"], cohort.rows["event"]
    for name, known in (
        ("lmcr", features[["lactate"]]),
        ("xgboost", features[["temperature"]].abs()),
    ):
        risk = LogisticRegression().fit(known, event).predict_proba(known)[:, 1]
        cohort = cohort.with_score(name, pd.Series(risk, dtype=float))
    return cohort


def test_the_ensemble_is_a_logistic_regression_on_the_other_folds(scored):
    held_out, event = scored.folds == 0, scored.rows["event"]
    odds = logit(scored.scores)
    plain = LogisticRegression(C=1e6).fit(odds[~held_out], event[~held_out])
    model = Ensemble().fit(scored)
    risk = model.predict(scored)["risk"]
    np.testing.assert_allclose(
        logit(risk[held_out]), plain.decision_function(odds[held_out]), atol=0.25
    )
    best_member = max(roc_auc_score(event, scored.scores[name]) for name in scored.scores)
    assert roc_auc_score(event, risk) > best_member + 0.03
    assert risk.mean() == pytest.approx(event.mean(), rel=0.03)
    rest = (logit(risk) - model.contributions(scored).sum(axis=1))[held_out]
    assert np.ptp(rest) < 1e-9


def test_a_folds_outcomes_do_not_move_its_own_ensemble_risks(scored):
    held_out = scored.folds == 0
    changed = replace(scored, rows=scored.rows.assign(event=scored.rows["event"] ^ held_out))
    before, after = (Ensemble().fit(each).predict(scored)["risk"] for each in (scored, changed))
    np.testing.assert_allclose(before[held_out], after[held_out], rtol=1e-3)
    assert not np.allclose(before[~held_out], after[~held_out], rtol=0.2)


def test_a_misleading_member_gets_no_weight(scored):
    reversed_risk = expit(-6.6 - logit(scored.scores["lmcr"]))
    cohort = scored.with_score("lmcr", reversed_risk)
    assert (Ensemble().fit(cohort).contributions(cohort)["lmcr"] == 0).all()


def test_the_ensemble_takes_the_deep_model_if_trained_and_never_the_networks_own_score(scored):
    cohort = scored.with_score("cnn", np.nan).with_score("deep_lmcr", scored.scores["lmcr"])
    model = Ensemble().fit(cohort)
    assert list(model.contributions(cohort)) == ["lmcr", "deep_lmcr", "xgboost"]
    stored = Ensemble.from_files(model.to_files())
    assert stored.predict(unseen(cohort)).equals(model.predict(unseen(cohort)))
    with pytest.raises(NotTrainableError, match="two trained models"):
        Ensemble().fit(replace(scored, scores=cohort.scores[["cnn", "lmcr"]]))
