import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from tests.shared_data import shared_data
from wardcast_models.evaluation.bootstrap import Bootstrap, interval
from wardcast_models.evaluation.discrimination import auroc_global
from wardcast_models.evaluation.evidence import evaluate
from wardcast_models.evaluation.metrics import calibration_slope
from wardcast_models.evaluation.sample import Sample

PATIENTS, REPLICATES = 400, 60


def simulate(seed=0, patients=PATIENTS):
    """Rows whose risks, rounded into ties, are right, and cluster within patients."""
    random = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), random.integers(1, 5, patients))
    risk = expit(random.normal(-1.5, 1, patients)[patient] + random.normal(0, 0.5, len(patient)))
    rows = pd.DataFrame({"patient_id": patient, "stay_id": patient, "patient": patient})
    return rows.assign(
        model="good",
        time_point=rows.groupby("stay_id").cumcount(),
        risk=risk.round(2).clip(0.01, 0.99),
        event=random.random(len(rows)) < risk,
        censored=False,
        exit_time=9.0,
        sex=np.where(patient % 3, "female", "male"),
    )


def resamples(rows, replicates=REPLICATES):
    """The data itself, then each replicate, written out row by row."""
    for counts in Bootstrap(PATIENTS, replicates).draws(lambda counts: counts).T:
        yield rows.loc[rows.index.repeat(counts[rows["patient"]].astype(int))]


def by_brute_force(rows, statistic):
    estimate, *replicates = map(statistic, resamples(rows))
    # With 60 replicates, each tail of 2.5% holds one.
    return pytest.approx([estimate, sorted(replicates)[1], sorted(replicates)[-2]], abs=1e-5)


def figures(table, **chosen):
    for column, value in chosen.items():
        table = table[table[column].isna() if value is None else table[column] == value]
    assert len(table) == 1
    return table.iloc[0][["estimate", "lower", "upper"]].to_list()


def on(function):
    return lambda rows: function(rows["event"], rows["risk"])


def benefit(rows):
    flagged = rows["risk"] >= 0.2
    return ((flagged & rows["event"]).sum() - (flagged & ~rows["event"]).sum() / 4) / len(rows)


@pytest.fixture(scope="module")
def rows():
    rows = simulate()
    return rows.assign(noisy=expit(logit(rows["risk"]) + np.sin(rows.index)))


@pytest.fixture(scope="module")
def evidence(rows):
    noisy = rows.assign(model="noisy", risk=rows["noisy"])[rows["patient"] >= 50]
    return evaluate(pd.concat([rows, noisy]).sample(frac=1, random_state=0), ["sex"], REPLICATES)


@pytest.mark.parametrize(
    ("chosen", "statistic"),
    [
        ({"analysis": "overall", "metric": "auroc"}, on(roc_auc_score)),
        ({"analysis": "overall", "metric": "auprc"}, on(average_precision_score)),
        ({"analysis": "overall", "metric": "brier"}, on(brier_score_loss)),
        (
            {"analysis": "overall", "metric": "predicted_over_observed"},
            lambda rows: rows["risk"].sum() / rows["event"].sum(),
        ),
        (
            {"analysis": "overall", "metric": "auroc_global"},
            lambda rows: auroc_global(rows["event"], rows["risk"], rows["time_point"]),
        ),
        (
            {"analysis": "time", "time_point": 2, "metric": "auroc"},
            lambda rows: on(roc_auc_score)(rows[rows["time_point"] == 2]),
        ),
        (
            {"subgroup": "male", "metric": "auroc"},
            lambda rows: on(roc_auc_score)(rows[rows["sex"] == "male"]),
        ),
        ({"threshold": 0.2, "metric": "net_benefit"}, benefit),
        (
            {"threshold": 0.2, "metric": "net_benefit_of_all"},
            lambda rows: benefit(rows.assign(risk=1)),
        ),
    ],
)
def test_estimate_and_interval_match_a_loop_over_resampled_patients(
    rows, evidence, chosen, statistic
):
    assert figures(evidence, model="good", **chosen) == by_brute_force(rows, statistic)


def test_models_are_compared_on_the_rows_and_draws_that_they_share(rows, evidence):
    def areas(rows):
        return np.array([roc_auc_score(rows["event"], rows[name]) for name in ("risk", "noisy")])

    shared, pair = rows[rows["patient"] >= 50], {"model": "good", "baseline_model": "noisy"}
    assert figures(evidence, **pair, time_point=None, metric="auroc") == by_brute_force(
        shared, lambda rows: np.subtract(*areas(rows))
    )
    gain = figures(evidence, **pair, time_point=1, metric="auroc_relative_gain")
    assert gain[0] == pytest.approx(np.divide(*areas(shared[shared["time_point"] == 1])) - 1)


def test_calibration_curve_has_the_tenths_of_risk(rows, evidence):
    curve = evidence.query("analysis == 'calibration' and model == 'good'")
    curve = curve.pivot(index="risk_tenth", columns="metric", values="estimate")
    expected = rows.groupby(pd.qcut(rows["risk"], 10), observed=True)[["risk", "event"]].mean()
    assert curve[["mean_risk", "event_rate"]].to_numpy() == pytest.approx(expected.to_numpy())


def test_sizes_count_rows_events_and_patients(rows, evidence):
    men, found = rows[rows["sex"] == "male"], evidence.query("subgroup == 'male'").iloc[0]
    assert found[["model", "row_count", "event_count", "patient_count"]].to_list() == [
        "good",
        len(men),
        men["event"].sum(),
        men["patient"].nunique(),
    ]


def test_one_newton_step_is_close_to_refitting_the_calibration_slope(rows):
    def slope(rows):
        model = LogisticRegression(C=np.inf, tol=1e-9)
        return model.fit(logit(rows[["risk"]]), rows["event"]).coef_.item()

    draws = calibration_slope(Sample.of(rows, Bootstrap(PATIENTS, 20)))[0]
    refitted = np.array([slope(sample) for sample in resamples(rows, 20)])
    assert draws[0] == pytest.approx(refitted[0], abs=1e-6)
    assert np.abs(draws - refitted).max() < 0.3 * refitted.std()


def test_repeating_a_patients_rows_does_not_narrow_the_interval(rows):
    copies = pd.concat(rows.assign(stay_id=rows["stay_id"] * 4 + copy) for copy in range(4))
    once, repeated = (
        figures(evaluate(scores, (), REPLICATES), analysis="overall", metric="auroc")
        for scores in (rows, copies)
    )
    assert repeated == pytest.approx(once)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("patients", [1, 30])
def test_undefined_metrics_are_missing(patients):
    table = evaluate(simulate(patients=patients).assign(event=False), ["sex"], 40)
    undefined = table["metric"].str.match("auroc|auprc|calibration_slope|predicted_over")
    assert table.loc[undefined, ["estimate", "lower", "upper"]].isna().all(axis=None)
    assert table.loc[~undefined, "estimate"].notna().all()


@pytest.mark.parametrize("risk", [lambda rows: 0.1, lambda rows: 0.1 + rows["event"] / 2])
def test_constant_or_separating_risks_have_no_calibration_slope(rows, risk):
    sample = Sample.of(rows.assign(risk=risk), Bootstrap(PATIENTS, 2))
    assert np.isnan(calibration_slope(sample)).all()


def test_a_single_infected_patient_gives_no_interval(rows):
    sample = Sample.of(rows.assign(event=rows["patient"] == 0), Bootstrap(PATIENTS, 200))
    estimate, lower, upper = interval(sample.bootstrap.draws(sample.ranking.auroc)[0])
    assert np.isnan([estimate[0], lower[0], upper[0]]).tolist() == [False, True, True]


def test_censored_rows_are_not_negatives(rows):
    censored = rows["patient"] % 5 == 0
    scores = rows.assign(censored=censored, event=rows["event"] & ~censored, exit_time=9 - censored)
    table = evaluate(scores, (), 2)
    assert figures(table, analysis="overall", metric="event_rate")[0] == pytest.approx(
        rows.loc[~censored, "event"].mean()
    )
    assert evaluate(scores.assign(censored=True), (), 2).empty


def test_a_score_that_is_no_probability_is_refused(rows):
    with pytest.raises(ValueError, match="from 0 to 1"):
        evaluate(rows.assign(risk=1.5), (), 2)


@pytest.mark.parametrize(("case", "horizon"), [("pbcseq", 1095), ("sir", 7)])
def test_censoring_weighted_metrics_match_r(case, horizon):
    folder = shared_data("survival-references") / case
    reference = json.loads((folder / f"{case}_metrics.json").read_text())
    stack = pd.read_csv(folder / f"{case}_super.csv").merge(
        pd.read_csv(folder / f"{case}_fixed_risk.csv")
    )
    scores = stack.assign(
        model="fixed",
        patient_id=stack["id"],
        stay_id=stack["id"],
        time_point=stack["landmark"],
        exit_time=stack["time"],
        event=stack["status"] == reference["cause"],
        censored=(stack["status"] == 0) & (stack["time"] < stack["landmark"] + horizon),
    )
    table = evaluate(scores, (), 2).query("analysis == 'time'")
    for metric, name in ("auroc_ipcw", "auc"), ("brier_ipcw", "brier"):
        expected = [landmark[name] for landmark in reference["by_landmark"]]
        found = table.loc[table["metric"] == metric, "estimate"].to_list()
        assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_tiny_ragged_inputs_give_figures_within_their_bounds(seed):
    random = np.random.default_rng(seed)
    rows = simulate(seed, patients=2 + seed)
    rows["censored"] = ~rows["event"] & (random.random(len(rows)) < 0.3)
    rows["exit_time"] = rows["time_point"] + random.integers(1, 4, len(rows))
    other = rows.assign(model="other", risk=random.choice([0, 0.5, 1], len(rows)))
    table = evaluate(pd.concat([rows, other.sample(frac=0.7, random_state=seed)]), ["sex"], 20)

    shares = table[
        table["metric"].str.match("au|brier|event") & (table["analysis"] != "difference")
    ]
    values = shares[["estimate", "lower", "upper"]].stack()
    assert len(values) and values.between(0, 1 + 1e-6).all()
    assert not np.isinf(table[["estimate", "lower", "upper"]]).any(axis=None)
