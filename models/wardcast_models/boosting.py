"""Gradient-boosted trees on any of a cohort's feature sets: the challenger in both tasks."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Self

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray

from wardcast_models.calibration import Calibrator, calibrate_folds
from wardcast_models.cohort import Cohort
from wardcast_models.folds import out_of_fold
from wardcast_models.predictors import batches, feature_matrix, varying_columns
from wardcast_models.risk_model import RiskModel
from wardcast_models.sampling import patient_folds, require_cases, thin_controls

_STOPPING_SLICES = 5


class Boosted(RiskModel):
    """XGBoost on the named feature sets (all of them by default) and the row's `time`.

    A fold's model is the mean of `bags` boosters. Each stops early on its own fifth of the
    training patients, so several bags steady a fit that has few events to stop on. Weights keep
    the true prevalence, which makes `min_child_weight` about the expected events in a leaf.
    """

    def __init__(
        self,
        feature_sets: Sequence[str] | None = None,
        *,
        max_depth: int = 4,
        learning_rate: float = 0.08,
        min_child_weight: float = 5.0,
        reg_lambda: float = 20.0,
        subsample: float = 0.8,
        colsample_bytree: float = 0.3,
        max_bin: int = 64,
        max_rounds: int = 600,
        patience: int = 30,
        bags: int = 1,
        controls_per_event: float = 20,
    ) -> None:
        if not 1 <= bags <= _STOPPING_SLICES:
            raise ValueError(f"bags must be from 1 to {_STOPPING_SLICES}, not {bags}.")
        self.feature_sets = feature_sets
        self.tree_settings = {
            "max_depth": max_depth,
            "learning_rate": learning_rate,
            "min_child_weight": min_child_weight,
            "reg_lambda": reg_lambda,
            "subsample": subsample,
            "colsample_bytree": colsample_bytree,
        }
        self.max_bin = max_bin
        self.max_rounds = max_rounds
        self.patience = patience
        self.bags = bags
        self.controls_per_event = controls_per_event

    def fit(self, cohort: Cohort) -> Self:
        require_cases(cohort.rows)
        cohort = thin_controls(cohort, self.controls_per_event)
        self.columns_ = {
            name: varying_columns(cohort.features[name])
            for name in self.feature_sets or cohort.features
        }
        x = self._matrix(cohort)
        self.boosters_: dict[int, list[xgboost.Booster]] = {}
        margin = np.empty(len(cohort))
        for fold in np.unique(cohort.folds).tolist():
            held_out = cohort.folds == fold
            self.boosters_[fold] = self._fit_bags(x[~held_out], cohort.rows[~held_out])
            margin[held_out] = self._margin(fold, x[held_out])
        self.calibrators_ = calibrate_folds(margin, cohort)
        return self

    def predict(self, cohort: Cohort) -> pd.DataFrame:
        risk = np.empty(len(cohort))
        for rows in batches(cohort):
            risk[rows] = self._risk(self._matrix(cohort, rows), cohort.folds[rows])
        return pd.DataFrame({"risk": risk})

    def contributions(self, cohort: Cohort) -> pd.DataFrame:
        """Saabas's attributions, which follow each row's path and cost little more than a score."""
        names = self._names()
        values = np.empty((len(cohort), len(names)), np.float32)
        for rows in batches(cohort):
            values[rows] = self._contributions(self._matrix(cohort, rows), cohort.folds[rows])
        return pd.DataFrame(values, columns=names, copy=False)

    def to_files(self) -> dict[str, bytes]:
        state = {
            "columns": self.columns_,
            "bags": self.bags,
            "calibrators": {fold: astuple(c) for fold, c in self.calibrators_.items()},
        }
        return {"model.json": json.dumps(state).encode()} | {
            _file_name(fold, bag): bytes(booster.save_raw("ubj"))
            for fold, boosters in self.boosters_.items()
            for bag, booster in enumerate(boosters)
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        state = json.loads(files["model.json"])
        model = cls()
        model.columns_, model.bags = state["columns"], state["bags"]
        model.calibrators_ = {int(f): Calibrator(*c) for f, c in state["calibrators"].items()}
        model.boosters_ = {
            fold: [
                xgboost.Booster(model_file=bytearray(files[_file_name(fold, bag)]))
                for bag in range(model.bags)
            ]
            for fold in model.calibrators_
        }
        return model

    def _names(self) -> list[str]:
        return [*(name for names in self.columns_.values() for name in names), "time"]

    def _matrix(self, cohort: Cohort, rows: slice = slice(None)) -> NDArray[np.float32]:
        time = cohort.rows["time"].iloc[rows].to_numpy(np.float32)
        return np.column_stack([feature_matrix(cohort, self.columns_, rows), time])

    def _fit_bags(self, x: NDArray[np.float32], rows: pd.DataFrame) -> list[xgboost.Booster]:
        event, weight = rows["event"].to_numpy(bool), rows["weight"].to_numpy(float)
        slices = patient_folds(rows, _STOPPING_SLICES)
        settings = self.tree_settings | {
            "objective": "binary:logistic",
            "tree_method": "hist",
            "max_bin": self.max_bin,
            "base_score": np.average(event, weights=weight),
        }
        boosters = []
        for bag in range(self.bags):
            stop = slices == bag
            training = xgboost.QuantileDMatrix(x[~stop], event[~stop], max_bin=self.max_bin)
            # Set afterwards: bin edges are found several times faster without weights.
            training.set_weight(weight[~stop])
            booster = xgboost.train(
                settings | {"seed": bag},
                training,
                self.max_rounds,
                evals=[(xgboost.DMatrix(x[stop], event[stop], weight=weight[stop]), "stopping")],
                early_stopping_rounds=self.patience,
                verbose_eval=False,
            )
            boosters.append(booster[: booster.best_iteration + 1])
        return boosters

    def _margin(self, fold: int, x: NDArray[np.float32]) -> NDArray[np.float64]:
        margins = [b.inplace_predict(x, predict_type="margin") for b in self.boosters_[fold]]
        return np.array(margins, np.float64).mean(axis=0)

    def _risk(self, x: NDArray[np.float32], folds: NDArray[np.int64]) -> NDArray[np.float64]:
        return out_of_fold(
            {fold: fold for fold in self.boosters_},
            folds,
            lambda fold, chosen: self.calibrators_[fold].risk(self._margin(fold, x[chosen])),
        )

    def _contributions(
        self, x: NDArray[np.float32], folds: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        def explain(fold: int, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
            rows = xgboost.DMatrix(x[chosen])
            total = sum(
                booster.predict(rows, pred_contribs=True, approx_contribs=True)[:, :-1]
                for booster in self.boosters_[fold]
            )
            return np.asarray(total) * (self.calibrators_[fold].slope / self.bags)

        return out_of_fold({fold: fold for fold in self.boosters_}, folds, explain)


def _file_name(fold: int, bag: int) -> str:
    return f"fold_{fold}_bag_{bag}.ubj"
