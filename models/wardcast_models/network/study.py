"""The paper's side studies: other learners on the same windows, and networks for single days."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from torch import Tensor, nn

from wardcast_models.cohort import Cohort
from wardcast_models.evaluation.evidence import evaluate
from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.examples import Examples
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import InputFormat
from wardcast_models.network.model import VitalSignNetwork
from wardcast_models.network.spool import spool_signals
from wardcast_models.risk_model import NotTrainableError

_log = logging.getLogger("wardcast")

DAYS = (3, 7, 10)
_MOST_VALUES = 2**25


class ConvLSTM(ConvNet):
    """The same blocks, with an LSTM over their positions in front of the dense layer."""

    def __init__(self, channels: int, bins: int, filters: int, hardware: Hardware) -> None:
        super().__init__(channels, bins, filters, hardware)
        self.memory = nn.LSTM(filters, filters, batch_first=True)
        self.dense = nn.Linear(filters, 1)
        self.to(hardware.device)

    def decide(self, features: Tensor) -> Tensor:
        return super().decide(self.memory(features)[0][:, -1])


class _RecurrentNetwork(VitalSignNetwork):
    network_class = ConvLSTM


def compare_learners(cohort: Cohort, settings: Mapping[str, Any]) -> pd.DataFrame:
    """Each learner's out-of-fold AUROCs, with intervals, on the windows that have signals."""
    networks = {"cnn": VitalSignNetwork, "cnn_lstm": _RecurrentNetwork}
    scores = pd.DataFrame(
        {
            name: learner.from_settings(settings).fit(cohort).predict(cohort)["risk"]
            for name, learner in networks.items()
        }
    ).join(_flat_scores(cohort, settings["cnn_labels"], settings["seed"]))
    rows = cohort.rows.assign(time_point=cohort.rows["time"], censored=False)
    judged = pd.concat(rows.assign(model=name, risk=risk) for name, risk in scores.items())
    judged = judged[judged["risk"].notna() & (judged["outcome"] != "censored")]
    results = evaluate(judged.reset_index(drop=True), replicates=settings["bootstrap_replicates"])
    results = results.query("analysis == 'overall' and metric in ('auroc', 'auroc_global')")
    return results[["model", "metric", "estimate", "lower", "upper"]]


def _flat_scores(cohort: Cohort, labels: str, seed: int) -> pd.DataFrame:
    """Out-of-fold scores of the learners that take a window as one long row of numbers."""
    assert cohort.signals is not None
    learners = {
        "logistic_regression": LogisticRegression(C=0.01, max_iter=1000),
        "linear_svm": LinearSVC(C=0.001, random_state=seed),
        "mlp": MLPClassifier((128,), alpha=0.01, early_stopping=True, random_state=seed),
    }
    scores = pd.DataFrame(np.nan, index=cohort.rows.index, columns=list(learners))
    rng = np.random.default_rng(seed)
    with spool_signals(cohort.signals, cohort.rows, Examples.hours_beyond(labels)) as spool:
        examples = Examples.of(spool, cohort.rows, cohort.horizon, labels)
        forecast = Examples.of(spool, cohort.rows, cohort.horizon, "forecast")
        inputs = InputFormat.fit(spool, forecast.ends)

        def flat(ends: NDArray[np.int64]) -> NDArray[np.float32]:
            return inputs.prepare(spool.read(ends)).reshape(len(ends), -1)

        for fold in np.unique(cohort.folds).tolist():
            _log.info("Fitting the learners that the network is compared with, fold %d.", fold)
            drawn = examples.from_rows(cohort.folds != fold).undersampled(rng)
            most = _MOST_VALUES // (spool.bins * inputs.width)
            windows, cases = flat(drawn.ends[:most]), drawn.cases[:most]
            held_out = forecast.from_rows(cohort.folds == fold)
            ends = held_out.ends
            for name, learner in learners.items():
                learner.fit(windows, cases)
                for batch in spool.batches(ends):
                    scores.loc[held_out.rows[batch], name] = _rank(learner, flat(ends[batch]))
    return scores


def _rank(learner: Any, windows: NDArray[np.float32]) -> NDArray[np.float64]:
    if isinstance(learner, LinearSVC):
        return expit(learner.decision_function(windows))
    return learner.predict_proba(windows)[:, 1]


def day_networks(cohort: Cohort, settings: Mapping[str, Any]) -> pd.DataFrame:
    """The class table of each day's own network, or the `reason` why that day has none."""
    # A day's epoch is a fraction of the cohort's, so it takes more of them to learn as much.
    settings = {**settings, "cnn_max_epochs": 3 * settings["cnn_max_epochs"]}
    tables = []
    for day in DAYS:
        # One landmark alone seldom has enough infections.
        near = cohort.take((cohort.rows["time"] - 24 * day).abs().to_numpy() <= 12)
        try:
            if not len(near):
                raise NotTrainableError("The cohort has no landmark on this day.")
            table = VitalSignNetwork.from_settings(settings).fit(near).tables()["salient_classes"]
        except NotTrainableError as error:
            table = pd.DataFrame({"reason": [str(error)]})
        tables.append(table.assign(network=f"day {day}"))
    return pd.concat(tables, ignore_index=True)
