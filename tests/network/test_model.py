from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from tests.network.cohorts import make_cohort, with_arrays
from wardcast_models.calibration import Calibrator
from wardcast_models.cohort import UNSEEN
from wardcast_models.evaluation.discrimination import auroc_global
from wardcast_models.network.deep_supermodel import DeepSupermodel
from wardcast_models.network.examples import Examples, stopping_slice
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import InputFormat
from wardcast_models.network.model import VitalSignNetwork
from wardcast_models.network.spool import spool_signals
from wardcast_models.network.study import compare_learners, day_networks
from wardcast_models.risk_model import NotTrainableError

SETTINGS = {
    "cnn_filters": 16,
    "cnn_max_epochs": 15,
    "cnn_labels": "forecast",
    "seed": 0,
    "bootstrap_replicates": 100,
    "icu_baseline": "stratified",
    "icu_merge_death_and_discharge": False,
}


def fit(cohort, **settings):
    return VitalSignNetwork.from_settings(SETTINGS | settings).fit(cohort)


def area(cohort, risk):
    return auroc_global(cohort.rows["event"], risk, cohort.rows["time"])


def unseen(cohort):
    return replace(cohort, rows=cohort.rows[["patient_id", "stay_id", "time"]].assign(fold=UNSEEN))


@pytest.fixture(scope="module")
def cohort():
    return make_cohort(stays=150)


@pytest.fixture(scope="module")
def model(cohort):
    return fit(cohort)


def test_it_finds_the_rhythm_in_patients_that_it_never_saw(cohort, model):
    risk = model.predict(cohort)["risk"]
    assert area(cohort, risk) > 0.85
    assert risk.mean() == pytest.approx(cohort.rows["event"].mean(), abs=0.005)
    others = make_cohort(seed=1)
    assert area(others, model.predict(unseen(others))["risk"]) > 0.85


def test_it_finds_nothing_where_there_is_nothing():
    cohort = make_cohort(stays=300, burst=0)
    risk = fit(cohort, cnn_max_epochs=4).predict(cohort)["risk"]
    assert area(cohort, risk) == pytest.approx(0.5, abs=0.08)


def test_it_learns_in_bfloat16(cohort, monkeypatch):
    monkeypatch.setattr(Hardware, "best", lambda: Hardware("cpu", torch.bfloat16))
    assert area(cohort, fit(cohort, cnn_max_epochs=8).predict(cohort)["risk"]) > 0.75


def test_a_folds_network_learns_nothing_from_that_fold():
    cohort = make_cohort()
    in_fold = cohort.folds == 1
    arrays = cohort.signals.arrays | {
        stay: cohort.signals.arrays[stay][:, ::-1] for stay in cohort.rows["stay_id"][in_fold]
    }
    changed = with_arrays(cohort, arrays)
    changed = replace(changed, rows=cohort.rows.assign(event=cohort.rows["event"] ^ in_fold))
    before, after = (fit(data, cnn_max_epochs=1).to_files() for data in (cohort, changed))
    assert before["fold_1.safetensors"] == after["fold_1.safetensors"]
    assert before["fold_0.safetensors"] != after["fold_0.safetensors"]


def test_the_seed_decides_the_fit_and_leaves_torchs_own_alone():
    cohort, state = make_cohort(), torch.get_rng_state()
    files = [fit(cohort, cnn_max_epochs=1, seed=seed).to_files() for seed in (3, 3, 4)]
    assert files[0] == files[1] != files[2]
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(("bin_minutes", "step"), [(5, 8), (9, 8), (7, 2.5), (60, 5.5), (120, 7)])
def test_a_score_reads_only_its_24_hours_and_no_other_row(bin_minutes, step):
    cohort = make_cohort(stays=45, bin_minutes=bin_minutes, step=step)
    model, rng = fit(cohort, cnn_filters=4, cnn_max_epochs=1), np.random.default_rng(0)
    # Weights under which every position counts.
    model.calibrator_ = Calibrator(intercept=0, slope=1)
    for network in model.networks_.values():
        torch.nn.init.constant_(network.dense.weight, 0.05)
    # Long gaps, so that some windows open in one.
    for signs in cohort.signals.arrays.values():
        for start in rng.integers(signs.shape[1], size=8):
            signs[rng.integers(5), start : start + 600 // bin_minutes] = np.nan
    together = model.predict(cohort)
    assert together["risk"].nunique() > len(cohort) / 2
    for row in rng.choice(len(cohort), 12, replace=False):
        stay, hour = cohort.rows.loc[row, ["stay_id", "time"]]
        signs = cohort.signals.arrays[stay].copy()
        opens = np.arange(signs.shape[1]) * bin_minutes
        signs[:, (opens < (hour - 24) * 60) | (opens + bin_minutes > hour * 60)] = 90
        alone = with_arrays(cohort.take(np.arange(len(cohort)) == row), {stay: signs})
        expected = together.iloc[[row]].reset_index(drop=True)
        pd.testing.assert_frame_equal(model.predict(alone), expected, rtol=1e-5)
        assert hour - 24 <= expected["salient_start_hour"][0] < expected["salient_end_hour"][0]
        assert expected["salient_end_hour"][0] <= hour


def test_a_score_reads_the_bin_that_closes_at_its_landmark(cohort, model):
    row = cohort.take(np.arange(len(cohort)) == 0)
    signs = cohort.signals.arrays["s0"].copy()
    signs[0, 47] = 150
    assert (
        model.predict(with_arrays(row, {"s0": signs}))["risk"][0] != model.predict(row)["risk"][0]
    )


def test_a_window_that_opens_before_entry_is_explained_from_entry_on(cohort, model):
    early = unseen(cohort.take((cohort.rows["time"] == 48).to_numpy()))
    for hour in (3, 8, 12):
        found = model.predict(replace(early, rows=early.rows.assign(time=hour)))
        assert (found["salient_start_hour"] >= 0).all()
        assert (found["salient_end_hour"] - found["salient_start_hour"] == min(hour, 8)).all()


def test_windows_without_signals_have_no_score_but_get_the_deep_supermodels_risk(cohort, model):
    arrays = {stay: signs for stay, signs in cohort.signals.arrays.items() if stay != "s1"}
    arrays["s0"] = arrays["s0"][:, :30]
    gappy = with_arrays(cohort, arrays)
    found, rows = model.predict(gappy), cohort.rows
    silent = (rows["stay_id"] == "s1") | ((rows["stay_id"] == "s0") & (rows["time"] > 48))
    assert found["has_signals"].tolist() == (~silent).tolist()
    assert found[silent].drop(columns="has_signals").isna().all(axis=None)
    assert not model.predict(replace(cohort, signals=None))["has_signals"].any()
    assert list(model.predict(cohort.take(np.zeros(len(cohort), bool)))) == list(found)

    scored = gappy.with_score("cnn", found["risk"])
    deep = DeepSupermodel.from_settings(SETTINGS).fit(scored)
    risk = DeepSupermodel.from_files(deep.to_files()).predict(scored)["risk"]
    assert risk.between(0, 1).all()
    assert area(cohort, risk) > 0.8


def test_a_stored_model_scores_the_same_even_through_a_spool_on_disk(cohort, model, monkeypatch):
    expected = model.predict(cohort)
    monkeypatch.setattr("wardcast_models.network.spool._BYTES_IN_MEMORY", 1000)
    monkeypatch.setattr("wardcast_models.network.spool._BINS_PER_BATCH", 2000)
    found = VitalSignNetwork.from_files(model.to_files()).predict(cohort)
    pd.testing.assert_frame_equal(found, expected, rtol=1e-5)


def test_what_cannot_work_says_why(cohort, model):
    with pytest.raises(NotTrainableError, match="no vital signs"):
        fit(replace(cohort, signals=None))
    with pytest.raises(NotTrainableError, match="No ICU stay has vital signs"):
        fit(with_arrays(cohort, {}))
    with pytest.raises(NotTrainableError, match="at least 5"):
        fit(make_cohort(stays=18))
    with pytest.raises(ValueError, match="cnn_labels"):
        VitalSignNetwork(labels="papers")
    with pytest.raises(ValueError, match=r"60-minute.*now 5-minute.*retrain"):
        model.predict(replace(cohort, signals=replace(cohort.signals, bin_minutes=5)))


def test_gaps_are_filled_from_within_the_window_and_marked():
    inputs = InputFormat(60, {"spo2": (80, 100), "heart_rate": (40, 140), "lactate": (0, 4)})
    gap = np.nan
    readings = np.float32([[gap, 200, gap], [85, gap, gap], [gap, 65, gap], [95, gap, gap]])
    expected = [
        [-0.5, 1, 0, 0.5, 1],
        [-0.5, 1, 0, 0.5, 1],
        [-0.5, -0.5, 0, 0.5, 1],
        [0.5, -0.5, 0, 0.5, 1],
    ]
    np.testing.assert_array_equal(inputs.prepare(readings[None])[0], expected)


@pytest.mark.parametrize("labels", ["forecast", "paper"])
def test_labels(cohort, labels):
    rows = cohort.rows
    exits = rows.groupby("stay_id")["exit_time"].transform("max").to_numpy()
    fate = rows.groupby("stay_id")["outcome"].transform("last").to_numpy()
    with spool_signals(cohort.signals, rows, Examples.hours_beyond(labels)) as spool:
        examples = Examples.of(spool, rows, 24, labels)
    for drawn in (examples, examples.shifted(np.random.default_rng(0))):
        left, own_fate = exits[drawn.rows] - drawn.hours, fate[drawn.rows]
        assert drawn.cases.tolist() == ((own_fate == "infection") & (left <= 24)).tolist()
        holds_onset, dying = left <= 0, (own_fate == "death") & (left <= 24)
        assert (holds_onset.any(), dying.any()) == (labels == "paper", labels == "forecast")
        assert (left > -24).all()


def test_an_epoch_has_every_case_and_eight_controls_for_each():
    onsets = np.where(np.arange(500) < 20, 60.0, np.inf)
    examples = Examples(None, np.arange(500), np.full(500, 48.0), onsets, 24)
    drawn = examples.undersampled(np.random.default_rng(0))
    assert (drawn.cases.sum(), len(set(drawn.rows))) == (20, 180)


def test_the_stopping_slice_is_whole_patients_of_the_training_folds(cohort):
    rows, training = cohort.rows, cohort.folds != 0
    chosen = stopping_slice(rows, training, np.random.default_rng(0))
    assert not set(rows["patient_id"][chosen]) & set(rows["patient_id"][~chosen])
    assert training[chosen].all()
    assert 0.1 < rows["event"][chosen].sum() / rows["event"][training].sum() < 0.25


def test_the_study_compares_five_learners_and_says_why_a_day_has_no_network(cohort):
    results = compare_learners(cohort, SETTINGS | {"cnn_max_epochs": 8})
    areas = results.query("metric == 'auroc'").set_index("model")["estimate"]
    assert set(areas.index) == {"cnn", "cnn_lstm", "logistic_regression", "linear_svm", "mlp"}
    # A rhythm of random sign and place is beyond a linear learner.
    assert areas["cnn"] > areas[["logistic_regression", "linear_svm"]].max() + 0.15

    days = day_networks(cohort, SETTINGS | {"cnn_max_epochs": 1}).set_index("network")
    near = cohort.rows[cohort.rows["time"].between(60, 84)]
    assert days.loc["day 3", "infected_windows"].sum() == 2 * near["event"].sum()
    assert "no landmark" in days.loc["day 7", "reason"]
