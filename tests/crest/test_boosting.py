import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.crest.cohorts import make_cohort, unseen, with_rows
from wardcast_models.boosting import Boosted
from wardcast_models.calibration import log_odds
from wardcast_models.risk_model import NotTrainableError

QUICK = {"max_depth": 2, "learning_rate": 0.3, "patience": 5, "colsample_bytree": 1.0}


@pytest.fixture(scope="module")
def cohort():
    return make_cohort(4000, seed=1)[0]


@pytest.fixture(scope="module")
def model(cohort):
    return Boosted(bags=2, controls_per_event=5, **QUICK).fit(cohort)


def test_new_patients_get_nearly_their_true_risk_despite_thinning(model):
    new, truth = make_cohort(5000, seed=2)
    risk, event = model.predict(unseen(new))["risk"], new.rows["event"]
    assert roc_auc_score(event, risk) > roc_auc_score(event, truth) - 0.03
    assert risk.mean() / truth.mean() == pytest.approx(1, abs=0.15)


def test_a_folds_outcomes_do_not_reach_its_trees():
    cohort = make_cohort(800, seed=3)[0]
    inside = cohort.folds == 0
    flipped = with_rows(cohort, event=cohort.rows["event"] ^ inside)
    first, second = (Boosted(**QUICK).fit(c).to_files() for c in (cohort, flipped))
    assert first["fold_0_bag_0.ubj"] == second["fold_0_bag_0.ubj"]
    assert first["fold_1_bag_0.ubj"] != second["fold_1_bag_0.ubj"]


def test_a_stored_model_gives_the_same_risks_for_any_batch(model, cohort):
    some = np.arange(len(cohort)) % 7 == 0
    stored = Boosted.from_files(model.to_files())
    np.testing.assert_array_equal(
        stored.predict(cohort.take(some))["risk"], model.predict(cohort)["risk"][some]
    )
    assert stored.predict(cohort.take(some & ~some)).empty


def test_contributions_add_up_to_the_log_odds(model, cohort):
    fold = cohort.take(cohort.folds == 1)
    parts = model.contributions(fold)
    assert np.ptp(log_odds(model.predict(fold)["risk"]) - parts.sum(axis=1)) < 1e-4
    assert set(parts.abs().mean().nlargest(3).index) == {"static__0", "aligned__0", "synopsis__0"}


def test_only_the_named_sets_are_read(cohort):
    model = Boosted(["static"], **QUICK).fit(cohort.take(np.arange(len(cohort)) < 3000))
    assert list(model.contributions(cohort)) == [*(f"static__{i}" for i in range(6)), "time"]


def test_too_few_cases_are_refused(cohort):
    with pytest.raises(NotTrainableError, match="at least 5 patients with an infection"):
        Boosted().fit(with_rows(cohort, event=np.arange(len(cohort)) < 9))
