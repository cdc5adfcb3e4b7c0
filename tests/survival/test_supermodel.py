"""The published supermodel, on simulated stays whose hazards are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import roc_auc_score

from wardcast_models.cohort import UNSEEN, Cohort
from wardcast_models.risk_model import NotTrainableError
from wardcast_models.survival.supermodel import TABLE_COLUMNS, Supermodel

HORIZON = 24.0
AGE_EFFECT, CRP_EFFECT, LINE_EFFECT = 0.03, 0.5, 0.6  # per year, per doubling, for a line


def simulate(patients, landmarks=(48, 56, 64, 72), seed=0, death_rate=0.002, folds=3):
    """A cohort with constant hazards, and each row's true risk."""
    rng = np.random.default_rng(seed)
    age, log2_crp = rng.normal(60, 15, patients), rng.normal(5, 1.2, patients)
    line, frail = rng.random(patients) < 0.4, rng.normal(size=patients)
    predictor = AGE_EFFECT * (age - 60) + CRP_EFFECT * (log2_crp - 5) + LINE_EFFECT * line
    rates = np.column_stack(
        [0.004 * np.exp(predictor), death_rate * np.exp(0.7 * frail), 0.015 * np.exp(-0.5 * frail)]
    )
    waits = rng.exponential(size=rates.shape) / np.maximum(rates, 1e-300)
    exit_time = landmarks[0] + waits.min(axis=1)
    cause = np.array(["infection", "death", "discharge"])[waits.argmin(axis=1)]
    patient, at = np.nonzero(exit_time[:, None] > np.array(landmarks))
    time = np.array(landmarks)[at]
    outcome = np.where(exit_time[patient] <= time + HORIZON, cause[patient], "none")
    rows = {
        "patient_id": [f"patient-{index}" for index in patient],
        "stay_id": [f"stay-{index}" for index in patient],
        "time": time,
        "fold": patient % folds,
        "outcome": outcome,
        "event": outcome == "infection",
        "exit_time": np.minimum(exit_time[patient], time + HORIZON),
        "weight": 1.0,
    }
    noise = np.where(rng.random((2, patients)) < 0.3, np.nan, rng.normal(size=(2, patients)))
    covariates = {
        "age": age,
        "crp": 2**log2_crp,
        "line": line,
        "frail": frail,
        "sodium": noise[0],
        "urea": noise[1],
        "urea_missing": np.isnan(noise[1]),
        "line_copy": line,
        "constant": 7.0,
        "never_measured": np.nan,
    }
    features = pd.DataFrame(covariates).astype(np.float32).iloc[patient].reset_index(drop=True)
    total = rates.sum(axis=1)
    truth = rates[:, 0] / total * -np.expm1(-total * HORIZON)
    return Cohort(pd.DataFrame(rows), {"covariates": features}, HORIZON), truth[patient]


def with_rows(cohort, **columns):
    return replace(cohort, rows=cohort.rows.assign(**columns))


def with_features(cohort, **columns):
    return replace(cohort, features={"covariates": cohort.features["covariates"].assign(**columns)})


@pytest.fixture(scope="module")
def large():
    return simulate(6000)


@pytest.fixture(scope="module")
def small():
    return simulate(500, landmarks=(48, 56), folds=2)[0]


@pytest.fixture(scope="module", params=["stratified", "single"])
def model(request, large):
    settings = {"icu_baseline": request.param, "icu_merge_death_and_discharge": False}
    return Supermodel.from_settings(settings).fit(large[0])


def test_out_of_fold_risk_is_close_to_the_true_risk(model, large):
    cohort, truth = large
    risk = model.predict(cohort)["risk"]
    assert np.abs(risk - truth).mean() < 0.1 * truth.mean()
    assert risk.mean() == pytest.approx(cohort.rows["event"].mean(), rel=0.02)


def test_hazard_ratios_recover_the_true_effects_in_their_own_units(model):
    ratios = model.tables()["hazard_ratios"].query("cause == 'infection' and landmark_hour == 56")
    ratios = ratios.set_index("covariate")
    for name, effect in {"age": AGE_EFFECT, "crp": CRP_EFFECT, "line": LINE_EFFECT}.items():
        assert ratios.lower[name] < np.exp(effect * ratios.step[name]) < ratios.upper[name]
        assert ratios.lower[name] > 1
    assert ratios.per["crp"] == "doubling"


def test_coefficients_give_the_hazard_ratios(model):
    coef = model.tables()["coefficients"].query("cause == 'death'").set_index("term")["coef"]
    ratios = model.tables()["hazard_ratios"].query("cause == 'death' and covariate == 'age'")
    u = (ratios["landmark_hour"] - 48) / 24
    effect = coef["age"] + coef["age:u"] * u + coef["age:u2"] * u**2
    np.testing.assert_allclose(ratios["hazard_ratio"], np.exp(effect * ratios["step"]))


def test_flags_are_added_once_and_useless_columns_dropped(model):
    names = model.tables()["coefficients"].query("cause == 'infection'")["covariate"].dropna()
    expected = ["age", "crp", "line", "frail", "sodium", "sodium_missing", "urea", "urea_missing"]
    assert names.tolist() == expected * 3


def test_tables_fit_their_schemas(model):
    assert model.tables().keys() == TABLE_COLUMNS.keys()
    for name, table in model.tables().items():
        assert list(table.columns) == TABLE_COLUMNS[name].names
        assert pa.Table.from_pandas(table, TABLE_COLUMNS[name]).num_rows > 0


def test_curves_end_at_the_mean_risk_and_the_share_infected(model, large):
    rows = large[0].rows.assign(risk=model.predict(large[0])["risk"])
    ends = model.tables()["incidence_curves"].query("hours_ahead == 24")
    for hour, end in ends.groupby("landmark_hour"):
        at_risk = rows[rows["time"] == hour]
        for curve, column in (("predicted", "risk"), ("observed", "event")):
            mean = np.average(end[curve], weights=end["at_risk"])
            assert mean == pytest.approx(at_risk[column].mean(), rel=1e-5)
        assert end["predicted"].is_monotonic_increasing


def test_observed_curve_is_exact_when_exits_tie_with_the_horizon(small):
    cohort = with_rows(small, exit_time=np.ceil(small.rows["exit_time"] / 8) * 8)
    curves = Supermodel().fit(cohort).tables()["incidence_curves"].query("landmark_hour == 48")
    rows = cohort.rows.query("time == 48")
    for ahead, points in curves.groupby("hours_ahead"):
        share = (rows["event"] & (rows["exit_time"] <= 48 + ahead)).mean()
        assert np.average(points["observed"], weights=points["at_risk"]) == pytest.approx(share)


def test_drop_one_agrees_with_refitting(model, large):
    cohort = large[0]
    without = with_features(cohort, crp=0.0)
    risk = Supermodel(model.baseline).fit(without).predict(without)["risk"]
    table = model.tables()["drop_one"].set_index(["covariate", "landmark_hour"])
    for hour, rows in cohort.rows.groupby("time"):
        refitted = roc_auc_score(rows["event"], risk[rows.index])
        assert table.auroc["crp", hour] == pytest.approx(refitted, abs=0.004)
        assert table.relative_change["crp", hour] < -0.05
        assert abs(table.relative_change["sodium", hour]) < 0.01


def test_contributions_are_per_covariate_and_follow_the_true_effects(model, large):
    parts, features = model.contributions(large[0]), large[0].features["covariates"]
    assert list(parts.columns) == ["age", "crp", "line", "frail", "sodium", "urea"]
    assert np.polyfit(features["age"], parts["age"], 1)[0] == pytest.approx(AGE_EFFECT, rel=0.15)
    assert abs(parts["age"].mean()) < 0.01


def test_stored_model_scores_alike_and_holds_no_patient(model, large):
    files = model.to_files()
    assert b"patient-" not in b"".join(files.values())
    restored = Supermodel.from_files(files)
    pd.testing.assert_frame_equal(restored.predict(large[0]), model.predict(large[0]))


def test_scores_do_not_depend_on_the_batch(model, large):
    cohort = with_rows(large[0], fold=UNSEEN).take(np.arange(len(large[0])) < 300)
    alone = np.arange(len(cohort)) == 17
    np.testing.assert_allclose(model.predict(cohort.take(alone)), model.predict(cohort)[alone])
    assert model.predict(cohort.take(np.zeros(len(cohort), bool))).shape == (0, 2)


def test_later_times_use_the_last_landmark(model, large):
    last = large[0].take((large[0].rows["time"] == 72).to_numpy())
    pd.testing.assert_frame_equal(model.predict(with_rows(last, time=400)), model.predict(last))


def test_a_wild_value_is_clipped(model, large):
    wild, high = (model.predict(with_features(large[0], crp=crp)) for crp in (1e30, 1e4))
    pd.testing.assert_frame_equal(wild, high)


def test_changed_inputs_are_refused(model, large):
    cohort = large[0]
    lacking = replace(cohort, features={"covariates": cohort.features["covariates"].iloc[:, 1:]})
    with pytest.raises(ValueError, match=r"trained with age.*retrain"):
        model.predict(lacking)
    with pytest.raises(ValueError, match="horizon"):
        model.predict(replace(cohort, horizon=12.0))


def test_nothing_of_a_fold_reaches_the_model_that_scores_it(small):
    own = small.rows["fold"] == 0
    swapped = small.rows["outcome"].replace({"infection": "discharge", "discharge": "infection"})
    changed = with_rows(small, outcome=small.rows["outcome"].mask(own, swapped))
    changed = with_features(changed, crp=small.features["covariates"]["crp"] * (1 + 99 * own))
    before, after = (Supermodel().fit(cohort).predict(small)["risk"] for cohort in (small, changed))
    np.testing.assert_array_equal(before[own], after[own])
    assert not np.allclose(before[~own], after[~own])


def test_an_earlier_score_joins_the_covariates(large):
    cohort, truth = large
    score = pd.Series(truth).mask(np.arange(len(truth)) % 10 == 0)
    cohort = with_features(cohort, age=0.0, crp=0.0).with_score("cnn", score)
    model = Supermodel.from_files(Supermodel(scores=("cnn",)).fit(cohort).to_files())
    risk = model.predict(cohort)["risk"]
    assert risk.notna().all()
    assert risk.corr(score) > 0.95
    assert model.contributions(cohort).std().idxmax() == "cnn_log_odds"


def test_death_and_discharge_can_be_one_cause(small):
    tables = Supermodel(merge_death_and_discharge=True).fit(small).tables()
    assert set(tables["coefficients"]["cause"]) == {"infection", "death_or_discharge"}


@pytest.mark.parametrize("baseline", ["stratified", "single"])
@pytest.mark.parametrize("deaths", [0, 1])
def test_rare_deaths_and_thin_late_landmarks(baseline, deaths):
    cohort, truth = simulate(700, landmarks=tuple(range(48, 400, 32)), death_rate=0.0, folds=2)
    outcome = cohort.rows["outcome"].copy()
    outcome[outcome.index[outcome == "discharge"][:deaths]] = "death"
    cohort = with_rows(cohort, outcome=outcome)
    risk = Supermodel(baseline).fit(cohort).predict(cohort)["risk"]
    assert (risk / truth).between(0.2, 6).all()


def test_noise_is_penalised_harder_than_signal(model, large):
    rng = np.random.default_rng(1)
    noise = {f"noise_{index}": rng.normal(size=len(large[0])) for index in range(20)}
    cohort = replace(large[0], features={"covariates": pd.DataFrame(noise)})
    fits = (Supermodel(model.baseline).fit(cohort), model)
    noisy, clean = (fit.tables()["coefficients"]["penalty"].iloc[0] for fit in fits)
    assert noisy >= 30 * clean


def test_a_row_censored_at_its_landmark_is_left_out(small):
    first = small.rows.index == 0
    cohort = with_rows(
        small,
        outcome=small.rows["outcome"].mask(first, "censored"),
        exit_time=small.rows["exit_time"].mask(first, small.rows["time"]),
    )
    assert Supermodel().fit(cohort).to_files() == Supermodel().fit(small.take(~first)).to_files()


@pytest.mark.parametrize("patients", [0, 30])
def test_too_few_infections(patients):
    with pytest.raises(NotTrainableError, match="Too few infections"):
        Supermodel().fit(simulate(patients)[0])
