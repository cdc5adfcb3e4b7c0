from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.crest.cohorts import make_cohort, unseen, with_rows
from wardcast_models.boosting import Boosted
from wardcast_models.crest import FEATURE_SETS, FirstOrder, Lasso, SecondOrder
from wardcast_models.risk_model import NotTrainableError
from wardcast_models.sampling import thin_controls


def train(cohort):
    models = {name: FirstOrder(features) for name, features in FEATURE_SETS.items()}
    models |= {"crest": SecondOrder(), "lasso": Lasso()}
    for name, model in models.items():
        cohort = cohort.with_score(name, model.fit(cohort).predict(cohort)["risk"])
    return models, cohort


def score(models, cohort):
    for name, model in models.items():
        cohort = cohort.with_score(name, model.predict(cohort)["risk"])
    return cohort


def sampled(cohort, share):
    """The cohort as a large hospital's is loaded: every event, and a share of the other rows."""
    event = cohort.rows["event"].to_numpy()
    keep = event | (np.random.default_rng(0).random(len(event)) < share)
    return with_rows(cohort, weight=np.where(event, 1, 1 / share)).take(keep)


@pytest.fixture(scope="module")
def trained():
    return train(sampled(make_cohort(8000, seed=1, intercept=-4.6, days=2)[0], share=0.1))


def test_crest_beats_each_set_and_every_risk_is_at_the_true_prevalence(trained):
    new, truth = make_cohort(10_000, seed=2, intercept=-4.6, days=1)
    risks = score(trained[0], unseen(new)).scores
    auc = risks.apply(lambda risk: roc_auc_score(new.rows["event"], risk))
    assert auc["crest"] > auc[list(FEATURE_SETS)].max() + 0.05
    assert auc[["crest", "lasso"]].min() > roc_auc_score(new.rows["event"], truth) - 0.03
    np.testing.assert_allclose(risks.mean() / truth.mean(), 1, atol=0.2)


def test_stored_models_score_any_batch_in_any_order_alike(trained):
    models, cohort = trained
    stored = {name: type(model).from_files(model.to_files()) for name, model in models.items()}
    some = np.arange(len(cohort)) % 9 == 0
    batch = replace(cohort.take(some), scores=pd.DataFrame())
    batch = replace(batch, features={k: v.iloc[:, ::-1] for k, v in batch.features.items()})
    np.testing.assert_allclose(score(stored, batch).scores, cohort.scores[some], rtol=1e-5)


def test_a_concept_that_is_no_longer_measured_counts_as_missing(trained):
    models, cohort = trained
    frame = cohort.features["aligned"]
    absent, empty = (
        models["dynamic"].predict(replace(cohort, features={"aligned": features}))
        for features in (frame.drop(columns="aligned__0"), frame.assign(aligned__0=np.nan))
    )
    pd.testing.assert_frame_equal(absent, empty)


def test_contributions_name_what_drives_the_risk(trained):
    models, cohort = trained
    parts = models["temporal"].contributions(cohort)
    assert parts.abs().mean().idxmax() == "synopsis__0"
    assert parts["synopsis__0"].corr(cohort.features["synopsis"]["synopsis__0"]) > 0.9
    parts = models["crest"].contributions(cohort)
    assert list(parts) == list(FEATURE_SETS)
    assert (parts.corrwith(cohort.scores[list(parts)], method="spearman") > 0.8).all()


def test_tables_show_the_search_and_its_winners(trained):
    tables = trained[0]["static"].tables()
    selection = tables["selection"].groupby(["fold", "parameter"])
    assert selection.size().unstack().drop_duplicates().values.tolist() == [[10, 20]]
    assert (selection["is_chosen"].sum() == 1).all()
    assert (tables["selected_features"]["feature"] == "static__0").sum() == 5
    learners = trained[0]["crest"].tables()["learners"]
    assert learners["learner"].nunique() == 5
    assert (
        learners.query("is_chosen")["auc"].tolist()
        == learners.groupby("fold")["auc"].max().tolist()
    )


def test_the_lasso_recovers_the_true_effects(trained):
    effects = trained[0]["lasso"].tables()["coefficients"]
    mean = effects.groupby("feature")["log_odds_ratio"].sum() / 5
    causes = mean.index.str.endswith("__0")
    # About 200 cases give each effect a standard error near 0.1.
    np.testing.assert_allclose(mean[causes], [0.9] * 3, atol=0.3)
    assert (mean[~causes].abs() < 0.1).all()


def test_selection_and_scaling_never_see_the_fold_that_they_score():
    cohort = make_cohort(500, seed=3, intercept=-2.5, days=1)[0]
    inside = cohort.folds == 0
    frame = cohort.features["static"].copy()
    frame.loc[inside, "static__3"] = 1000
    changed = replace(
        with_rows(cohort, event=cohort.rows["event"] | inside), features={"static": frame}
    )
    first, second = (FirstOrder("static").fit(c) for c in (cohort, changed))
    searches = [model.tables()["selection"].set_index("fold") for model in (first, second)]
    pd.testing.assert_frame_equal(searches[0].loc[0], searches[1].loc[0])
    assert not searches[0].loc[1].equals(searches[1].loc[1])
    name = "fold_0_scaler.safetensors"
    assert first.to_files()[name] == second.to_files()[name]


def test_with_outcomes_shuffled_between_patients_nothing_beats_chance():
    cohort = make_cohort(700, seed=5, intercept=-1.8, width=30)[0]
    by_patient = cohort.rows["event"].to_numpy().reshape(-1, 3)
    event = np.random.default_rng(5).permutation(by_patient).ravel()
    _, cohort = train(with_rows(cohort, event=event))
    risks = cohort.scores.assign(xgboost=Boosted(patience=5).fit(cohort).predict(cohort)["risk"])
    # About 200 cases: chance is 0.5 with a standard error near 0.023.
    assert risks.apply(lambda risk: roc_auc_score(event, risk)).max() < 0.55


def test_a_stacker_cannot_read_a_folds_event_rate_from_its_calibration():
    cohort = make_cohort(1000, seed=6, days=1)[0]
    event = (
        np.random.default_rng(6).random(1000) < np.array([0.02, 0.05, 0.1, 0.2, 0.3])[cohort.folds]
    )
    rate_elsewhere = np.array([event[cohort.folds != fold].mean() for fold in cohort.folds])
    scores = pd.DataFrame(dict.fromkeys(FEATURE_SETS, rate_elsewhere))
    cohort = replace(with_rows(cohort, event=event), scores=scores)
    assert roc_auc_score(event, SecondOrder().fit(cohort).predict(cohort)["risk"]) <= 0.5


def test_thinning_keeps_every_event_and_the_hospitals_size():
    cohort = sampled(make_cohort(8000, seed=7, intercept=-6)[0], share=0.5)
    thinned = thin_controls(cohort, controls_per_event=2)
    assert len(thinned) == cohort.rows["event"].sum() + 4000
    totals = [c.rows.groupby("event")["weight"].sum() for c in (cohort, thinned)]
    pd.testing.assert_series_equal(*totals)


def test_models_say_why_they_cannot_be_trained(trained):
    cohort = trained[1]
    idle = {"static": cohort.features["static"][["static__empty", "static__constant"]]}
    with pytest.raises(NotTrainableError, match="No static feature differs"):
        FirstOrder("static").fit(replace(cohort, features=idle))
    with pytest.raises(NotTrainableError, match="needs the risks of dynamic"):
        SecondOrder().fit(replace(cohort, scores=cohort.scores[["static"]]))
    with pytest.raises(NotTrainableError, match="patients with an infection"):
        FirstOrder("static").fit(with_rows(cohort, event=False))
