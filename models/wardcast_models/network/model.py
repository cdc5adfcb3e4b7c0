"""The `cnn` model: one network per fold, their calibration, and each score's explanation."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
import safetensors.torch
from numpy.typing import NDArray

from wardcast_models.calibration import Calibrator
from wardcast_models.cohort import Cohort, SignalSource
from wardcast_models.folds import out_of_fold
from wardcast_models.network.architecture import ConvNet
from wardcast_models.network.class_tests import class_table
from wardcast_models.network.examples import LABELS, Examples, stopping_slice
from wardcast_models.network.geometry import window_bins
from wardcast_models.network.hardware import Hardware
from wardcast_models.network.inputs import InputFormat
from wardcast_models.network.saliency import Explained
from wardcast_models.network.shared_pass import score_windows
from wardcast_models.network.spool import Spool, bins_by, spool_signals
from wardcast_models.network.training import seeded, train
from wardcast_models.risk_model import NotTrainableError, RiskModel

FEWEST_PATIENTS = 5


class VitalSignNetwork(RiskModel):
    """The risk of infection from the 24 h of signals up to each landmark."""

    network_class: type[ConvNet] = ConvNet
    inputs_: InputFormat
    networks_: dict[int, ConvNet]
    calibrator_: Calibrator
    tables_: dict[str, pd.DataFrame]

    def __init__(
        self, filters: int = 128, max_epochs: int = 12, labels: str = "forecast", seed: int = 0
    ) -> None:
        if labels not in LABELS:
            raise ValueError(f"Set cnn_labels to {' or '.join(LABELS)}, not {labels!r}.")
        if min(filters, max_epochs) < 1:
            raise ValueError("Set cnn_filters and cnn_max_epochs to at least 1.")
        self.filters, self.max_epochs, self.labels, self.seed = filters, max_epochs, labels, seed

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(
            filters=int(settings["cnn_filters"]),
            max_epochs=int(settings["cnn_max_epochs"]),
            labels=settings["cnn_labels"],
            seed=int(settings["seed"]),
        )

    def fit(self, cohort: Cohort) -> Self:
        if cohort.signals is None:
            raise NotTrainableError("The source has no vital signs.")
        rows = cohort.rows
        with spool_signals(cohort.signals, rows, Examples.hours_beyond(self.labels)) as spool:
            if not spool.has_signals.any():
                raise NotTrainableError("No ICU stay has vital signs in the 24 h up to a landmark.")
            forecast = Examples.of(spool, rows, cohort.horizon, "forecast")
            examples = Examples.of(spool, rows, cohort.horizon, self.labels)
            folds = np.unique(cohort.folds).tolist()
            for fold in folds:
                _require_enough(rows.iloc[forecast.from_rows(cohort.folds != fold).rows])
            self.inputs_ = InputFormat.fit(spool, forecast.ends)
            self.networks_ = {
                fold: self._fit_fold(cohort, fold, examples, forecast) for fold in folds
            }
            self._judge(cohort, spool, forecast.rows)
        return self

    def _judge(self, cohort: Cohort, spool: Spool, rows: NDArray[np.int64]) -> None:
        """Calibrate the out-of-fold scores of these rows, and count their classes."""
        rng = np.random.default_rng(self.seed)
        scored = pd.concat(
            cohort.rows.iloc[batch.rows].assign(
                score=batch.log_odds,
                salient=batch.classes(batch.salient_starts),
                random=batch.classes(batch.random_starts(rng)),
            )
            for batch in self._explain(cohort, spool, rows)
        )
        # One map for all folds. With one each, a weak score would tell the supermodel each fold's
        # infection rate.
        self.calibrator_ = Calibrator.fit(
            scored["score"].to_numpy(), scored["event"].to_numpy(bool), scored["weight"].to_numpy()
        )
        self.tables_ = {"salient_classes": class_table(scored, rng)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return self.tables_

    def _fit_fold(
        self, cohort: Cohort, fold: int, examples: Examples, forecast: Examples
    ) -> ConvNet:
        others = np.zeros(len(cohort), bool)
        others[forecast.from_rows(cohort.folds != fold).rows] = True
        with seeded(self.seed, fold) as rng:
            stopping = stopping_slice(cohort.rows, others, rng)
            network = self._new_network()
            train(
                network,
                self.inputs_,
                learning=examples.from_rows(others & ~stopping),
                stopping=forecast.from_rows(stopping),
                max_epochs=self.max_epochs,
                rng=rng,
                name=f"Network without fold {fold}",
            )
        return network

    def _new_network(self) -> ConvNet:
        bins = window_bins(self.inputs_.bin_minutes)
        return self.network_class(self.inputs_.width, bins, self.filters, Hardware.best())

    def predict(self, cohort: Cohort) -> pd.DataFrame:
        """`risk` and the salient 8 h, in hours since ICU entry. Without signals, all are empty."""
        results = np.full((len(cohort), 4), np.nan)
        for batch in self.explain(cohort):
            starts = batch.salient_starts
            results[batch.rows] = np.column_stack(
                [self.calibrator_.risk(batch.log_odds), *batch.hours(starts), batch.classes(starts)]
            )
        risk, start, end, clinical_class = results.T
        return pd.DataFrame(
            {
                "risk": risk,
                "has_signals": ~np.isnan(risk),
                "salient_start_hour": start,
                "salient_end_hour": end,
                "salient_class": pd.array(clinical_class, dtype="Int64"),
            }
        )

    def explain(self, cohort: Cohort) -> Iterator[Explained]:
        """The rows that have signals, a batch at a time, with their scores and saliency maps."""
        if cohort.signals is None:
            return
        self._require_same_format(cohort.signals)
        with spool_signals(cohort.signals, cohort.rows) as spool:
            yield from self._explain(cohort, spool, np.flatnonzero(spool.has_signals))

    def _explain(
        self, cohort: Cohort, spool: Spool, rows: NDArray[np.int64]
    ) -> Iterator[Explained]:
        hours = cohort.rows["time"].to_numpy(float)[rows]
        ends, folds = spool.ends(rows, hours), cohort.folds[rows]
        for batch in spool.batches(ends):
            readings = spool.read(ends[batch])
            score = partial(_score_chosen, self.inputs_.prepare(readings), ends[batch])
            scored = out_of_fold(self.networks_, folds[batch], score)
            yield Explained(
                rows=rows[batch],
                log_odds=scored[:, 0],
                maps=scored[:, 1:],
                readings=readings,
                first_bins=bins_by(hours[batch], spool.bin_minutes) - spool.bins,
                bin_minutes=spool.bin_minutes,
                channels=spool.channels,
            )

    def _require_same_format(self, signals: SignalSource) -> None:
        trained = self.inputs_.bin_minutes, list(self.inputs_.ranges)
        if (signals.bin_minutes, list(signals.channels)) != trained:
            raise ValueError(
                f"The network was trained on {trained[0]}-minute bins of {', '.join(trained[1])}, "
                f"but the signals are now {signals.bin_minutes}-minute bins of "
                f"{', '.join(signals.channels)}. Undo that change, or set retrain."
            )

    def to_files(self) -> dict[str, bytes]:
        description = {
            "settings": {
                name: getattr(self, name) for name in ("filters", "max_epochs", "labels", "seed")
            },
            "inputs": asdict(self.inputs_),
            "calibrator": asdict(self.calibrator_),
            "folds": list(self.networks_),
        }
        return {"network.json": json.dumps(description, indent=1).encode()} | {
            f"fold_{fold}.safetensors": safetensors.torch.save(network.state_dict())
            for fold, network in self.networks_.items()
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        description = json.loads(files["network.json"])
        model = cls(**description["settings"])
        model.inputs_ = InputFormat(**description["inputs"])
        model.calibrator_ = Calibrator(**description["calibrator"])
        model.tables_ = {}
        model.networks_ = {fold: model._new_network() for fold in description["folds"]}
        for fold, network in model.networks_.items():
            network.load_state_dict(safetensors.torch.load(files[f"fold_{fold}.safetensors"]))
        return model


def _score_chosen(
    windows: NDArray[np.float32],
    ends: NDArray[np.int64],
    network: ConvNet,
    chosen: NDArray[np.bool_],
) -> NDArray[np.floating]:
    return score_windows(network, windows[chosen], ends[chosen], explain=True)


def _require_enough(rows: pd.DataFrame) -> None:
    infected = rows.groupby("patient_id", observed=True)["event"].any()
    if min(infected.sum(), (~infected).sum()) < FEWEST_PATIENTS:
        raise NotTrainableError(
            f"Each fold's network needs vital signs from at least {FEWEST_PATIENTS} training "
            f"patients with an infection and {FEWEST_PATIENTS} without."
        )
