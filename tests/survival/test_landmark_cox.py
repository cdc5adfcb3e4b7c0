"""LandmarkCox against lifelines, against its definition, and on input that it must refuse."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from scipy.linalg import expm

from wardcast_models import LandmarkCox

COVARIATES = ["level", "flag"]
ESTIMATES = ["coef", "se", "se_robust"]
HORIZON = 3.0

both_baselines = pytest.mark.parametrize("baseline", ["stratified", "single"])
seeds = pytest.mark.parametrize("seed", range(3))


def simulate(seed=0, subjects=250, causes=2, grid=None, landmarks=(0.0, 1.0, 2.0, 3.0)):
    """A stack in which `level` has a log hazard ratio of 0.5 for cause 1, and `flag` of -0.4."""
    rng = np.random.default_rng(seed)
    level, flag = rng.normal(size=subjects), rng.integers(0, 2, subjects)
    rates = np.full((subjects, causes + 1), 0.08)
    rates[:, 1] *= 2 * np.exp(0.5 * level - 0.4 * flag)
    waits = rng.exponential(1 / rates)
    end = waits.min(axis=1) if grid is None else np.ceil(waits.min(axis=1) / grid) * grid
    subject, at = np.nonzero(end[:, None] > np.array(landmarks))
    landmark = np.array(landmarks)[at]
    columns = {
        "id": subject,
        "landmark": landmark,
        "time": np.minimum(end[subject], landmark + HORIZON),
        "status": waits.argmin(axis=1)[subject] * (end[subject] <= landmark + HORIZON),
        "level": level[subject],
        "flag": flag[subject],
    }
    return pd.DataFrame(columns)


def fit(stack, covariates=COVARIATES, start=None, **settings):
    return LandmarkCox(**settings).fit(stack, covariates, horizon=HORIZON, start=start)


def expand(stack, degree, baseline="stratified"):
    u = stack["landmark"].to_numpy()[:, None] / 3
    terms = [stack[COVARIATES].to_numpy() * u**power for power in range(degree + 1)]
    own = [u**power for power in range(1, degree + 1) if baseline == "single"]
    return np.hstack(terms + own)


def test_agrees_with_lifelines_on_untied_times():
    stack = simulate(subjects=150)
    frame = pd.DataFrame(expand(stack, 2)).add_prefix("x")
    frame = frame.join(stack[["id", "landmark", "time"]]).assign(event=stack["status"] == 1)
    peer = CoxPHFitter().fit(
        frame,
        "time",
        "event",
        strata="landmark",
        cluster_col="id",
        fit_options={"precision": 1e-12},
    )
    ours = fit(stack).summary.query("cause == 1")
    np.testing.assert_allclose(ours["coef"], peer.params_, atol=1e-4)
    np.testing.assert_allclose(ours["se"], np.sqrt(np.diag(peer.variance_matrix_)), rtol=1e-4)
    np.testing.assert_allclose(ours["se_robust"], peer.standard_errors_, rtol=1e-4)


@both_baselines
@pytest.mark.parametrize(("degree", "penalty", "grid"), [(0, 0, 1), (1, 5, 0.5), (3, 0, None)])
def test_satisfies_the_definition(baseline, degree, penalty, grid):
    stack = simulate(degree, subjects=120, grid=grid)
    model = fit(stack, baseline=baseline, degree=degree, penalty=penalty, time_penalty_factor=4)
    summary = model.summary.query("cause == 1")
    x, coef = expand(stack, degree, baseline), summary["coef"].to_numpy()
    landmark, time = stack["landmark"].to_numpy(), stack["time"].to_numpy()
    residuals, information = np.zeros_like(x), 0
    for row in np.flatnonzero(stack["status"] == 1):
        shares = baseline == "single" or landmark == landmark[row]
        weight = np.exp(x @ coef) * (shares & (landmark < time[row]) & (time >= time[row]))
        weight /= weight.sum()
        centred = x - weight @ x
        residuals[row] += centred[row]
        residuals -= weight[:, None] * centred
        information += centred.T * weight @ centred
    ridge = np.full(len(coef), min(penalty, 1e-3), float)
    ridge[: 2 * degree + 2] = penalty * np.repeat([1] + [4] * degree, 2)
    covariance = np.linalg.inv(information + np.diag(ridge))
    influence = pd.DataFrame(residuals).groupby(stack["id"]).sum() @ covariance
    atol = 1e-3 if penalty and baseline == "single" else 1e-6  # `u` is penalised once centred
    np.testing.assert_allclose(residuals.sum(axis=0), ridge * coef, atol=atol)
    np.testing.assert_allclose(summary["se"], np.sqrt(np.diag(covariance)), rtol=atol)
    np.testing.assert_allclose(summary["se_robust"], np.linalg.norm(influence, axis=0), rtol=atol)


@both_baselines
def test_recovers_the_true_effects(baseline):
    summary = fit(simulate(subjects=20_000), baseline=baseline).summary
    truth = [0.5, -0.4] + [0] * (len(summary) - 2)
    assert (abs(summary["coef"] - truth) < 3 * summary["se_robust"]).all()
    assert summary["se_robust"][:2].max() < 0.05


@both_baselines
@pytest.mark.parametrize(("causes", "grid"), [(1, None), (3, None), (3, 0.5)])
def test_incidence_is_the_product_of_matrix_exponentials(baseline, causes, grid):
    stack = simulate(causes=causes, grid=grid)
    model, row = fit(stack, baseline=baseline), stack.query("landmark == 1").iloc[[3]]
    jumps = model.baseline_hazard().query("landmark == 1")
    jumps = jumps.pivot(index="time", columns="cause", values="hazard")
    jumps *= np.exp(model.linear_predictor(row).iloc[0])
    for ahead in (0, 1.5, HORIZON):
        state = np.eye(causes + 1)[0]
        for jump in jumps.loc[: 1 + ahead].to_numpy():
            rates = np.zeros((causes + 1, causes + 1))
            rates[0] = [-jump.sum(), *jump]
            state = state @ expm(rates)
        np.testing.assert_allclose(model.predict(row, ahead).iloc[0], state[1:], atol=1e-12)


@both_baselines
@seeds
def test_row_order_and_labels_change_nothing(baseline, seed):
    stack = simulate(seed, grid=0.5)
    shuffled = stack.sample(frac=1, random_state=seed).assign(id=lambda rows: rows["id"].map(str))
    first, second = fit(stack, baseline=baseline), fit(shuffled, baseline=baseline)
    pd.testing.assert_frame_equal(first.summary, second.summary, rtol=1e-8)
    pd.testing.assert_frame_equal(first.predict(stack), second.predict(shuffled).sort_index())


@seeds
def test_risk_depends_on_no_other_row_or_time(seed):
    stack = simulate(seed, subjects=2000, causes=3)
    model, some = fit(stack), stack.sample(5, random_state=seed)
    curves = model.predict_curves(stack, [HORIZON, 0.7, 2, 0.7])
    alone = model.predict(some, 2)
    np.testing.assert_allclose(curves.xs(2, axis=1, level="ahead").loc[some.index], alone)
    assert (curves[1, 2] <= curves[1, HORIZON]).all()
    assert model.predict(stack[:0]).shape == (0, 3)


@both_baselines
def test_origin_and_unit_of_a_covariate_change_no_risk(baseline):
    stack = simulate()
    moved = stack.assign(level=1e9 + 1e3 * stack["level"], flag=1e-8 * stack["flag"])
    risks = [fit(rows, baseline=baseline).predict(rows) for rows in (stack, moved)]
    np.testing.assert_allclose(*risks, atol=1e-7)


def test_copies_of_a_subject_shrink_only_the_naive_error():
    stack = simulate(grid=1)
    once, twice = fit(stack).summary, fit(pd.concat([stack, stack])).summary
    np.testing.assert_allclose(twice[ESTIMATES], once[ESTIMATES] * [1, 0.5**0.5, 1], atol=1e-7)


def test_extreme_rows_get_valid_risks():
    stack = simulate()
    risk = fit(stack).predict(stack[:4].assign(level=[-1e9, -50, 50, 1e9]))
    assert (risk >= 0).all(axis=None)
    assert (risk.sum(axis=1) <= 1 + 1e-12).all()
    assert risk.iloc[2].sum() == pytest.approx(1)


@both_baselines
def test_a_landmark_without_events(baseline):
    stack = simulate(landmarks=(0.0, 1.0, 2.0, 3.0, 9.0))
    stack.loc[stack["landmark"] == 9, "status"] = 0
    model = LandmarkCox.from_json(fit(stack, baseline=baseline, degree=1).to_json())
    assert (model.predict(stack.query("landmark == 9")) == 0).all(axis=None)


@both_baselines
def test_json_and_warm_start(baseline):
    stack = simulate().eval("level = level + 30")
    model = fit(stack, baseline=baseline)
    restored = LandmarkCox.from_json(model.to_json())
    pd.testing.assert_frame_equal(restored.summary, model.summary)
    pd.testing.assert_frame_equal(restored.predict(stack), model.predict(stack))
    assert not fit(stack, start=restored, baseline=baseline).statistics_["iterations"].any()
    warm, cold = (fit(stack, ["flag"], start, baseline=baseline) for start in (model, None))
    np.testing.assert_allclose(warm.summary[ESTIMATES], cold.summary[ESTIMATES], atol=1e-6)


def test_a_rare_strong_effect_is_not_taken_for_separation():
    stack = simulate(subjects=3000, landmarks=(0.0,))
    earliest = stack.query("status == 1").nsmallest(6, "time").index[::2]
    stack = stack.assign(flag=stack.index.isin(earliest), status=stack["status"] == 1)
    assert 5 < fit(stack, degree=0).summary["coef"][1] < 10


UNFITTABLE = {
    "constant": (lambda rows: 0.1, "'extra' is constant"),
    "collinear": (lambda rows: 3 - 2 * rows["level"], "'extra' is collinear with 'level'. Drop"),
    "one landmark": (
        lambda rows: rows["level"] ** 2 * (rows["landmark"] == 1),
        "collinear with 'extra",
    ),
    "all events": (lambda rows: rows["status"] == 1, "'extra.*separation"),
    "no events": (lambda rows: (rows["status"] != 1) & (rows["id"] < 30), "'extra.*separation"),
    "ordered": (lambda rows: -rows["time"], "'extra.*separation"),
    "late only": (
        lambda rows: (rows["id"] < 60) & ((rows["status"] != 1) | (rows["landmark"] < 2)),
        "'extra:u.*separation",
    ),
}


@both_baselines
@pytest.mark.parametrize("case", UNFITTABLE)
def test_an_unfittable_column_is_named_and_a_penalty_cures_it(baseline, case):
    column, message = UNFITTABLE[case]
    stack = simulate().assign(extra=column)
    if case == "late only":
        stack = stack.query("landmark < 3")
    with pytest.raises(ValueError, match=message):
        fit(stack, [*COVARIATES, "extra"], baseline=baseline)
    model = fit(stack, [*COVARIATES, "extra"], baseline=baseline, penalty=1.0)
    assert np.isfinite(model.summary[ESTIMATES]).all(axis=None)


def test_a_single_baseline_needs_windows_that_overlap():
    with pytest.raises(ValueError, match=r"'u'.*stratified"):
        fit(simulate(landmarks=(0.0, 3.0, 6.0)), baseline="single")


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("level", np.nan, "'level' is missing"),
        ("level", np.inf, "'level' is missing .* or infinite"),
        ("flag", "yes", "'flag' is of type object"),
        ("time", 0.0, "'time' is not after 'landmark'"),
        ("time", 99.0, "'time' is more than the horizon"),
        ("landmark", np.nan, "'landmark' is missing"),
        ("status", -1, "'status' must be 0"),
        ("status", 1.5, "'status' must be 0"),
        ("status", "death", "'status' must be 0"),
        ("id", None, "'id' has missing"),
    ],
)
def test_a_bad_value_names_its_column(column, value, message):
    stack = simulate()
    with pytest.raises(ValueError, match=message):
        fit(stack.assign(**{column: [value, *stack[column][1:]]}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rows: fit(rows, ["levle"]), "no column 'levle'"),
        (lambda rows: fit(rows, ["flag", "flag"]), "'flag' is given twice"),
        (lambda rows: fit(rows.assign(flag=rows.flag.astype("Int8").shift())), "'flag' is missing"),
        (lambda rows: fit(rows, []), "one or more"),
        (lambda rows: fit(rows[:0]), "no event"),
        (lambda rows: fit(rows.assign(status=0)), "no event"),
        (lambda rows: fit(rows, degree=4), "4 landmarks.*degree=3"),
        (lambda rows: fit(rows).predict(rows.assign(landmark=0.5)), "one of 0, 1, 2, 3"),
        (lambda rows: fit(rows).predict(rows, 4), "fitted horizon"),
        (lambda rows: fit(rows).predict(rows.assign(flag=np.nan)), "'flag' is missing"),
        (lambda rows: LandmarkCox().predict(rows), "not fitted"),
        (lambda rows: LandmarkCox(baseline="pooled"), "baseline must"),
        (lambda rows: LandmarkCox(degree=1.5), "degree must"),
        (lambda rows: LandmarkCox(penalty=-1), "penalty must"),
        (lambda rows: LandmarkCox().fit(rows, COVARIATES, horizon=0), "horizon must"),
    ],
)
def test_a_bad_call_says_what_to_change(call, message):
    with pytest.raises(ValueError, match=message):
        call(simulate())


def test_import_is_light():
    code = "import sys, wardcast_models; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sklearn", "xgboost", "lifelines"} & set(modules)
