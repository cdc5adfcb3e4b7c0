"""Fitting rival learners in cross-validation, and scoring with each fold's winner."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

import numpy as np
import pandas as pd
import safetensors.numpy
from numpy.typing import NDArray

from wardcast_models.calibration import Calibrator
from wardcast_models.cohort import Cohort
from wardcast_models.crest.classifiers import STORABLE, Classifier, Floats
from wardcast_models.crest.learners import Candidate
from wardcast_models.crest.scaling import Scaler
from wardcast_models.crest.selection import column_aucs
from wardcast_models.folds import out_of_fold
from wardcast_models.predictors import batches, feature_matrix
from wardcast_models.risk_model import RiskModel
from wardcast_models.sampling import require_cases, thin_controls

# Controls are thinned towards this many rows, within a range of so many for each event.
_CONTROL_ROWS = 25_000
_CONTROLS_PER_EVENT = (2, 10)


@dataclass(frozen=True)
class FoldModel:
    scaler: Scaler
    classifier: Classifier
    calibrator: Calibrator

    def risk(self, x: NDArray[np.float32]) -> Floats:
        return self.calibrator.risk(self.classifier.score(self.scaler.transform(x)))

    def contributions(self, x: NDArray[np.float32]) -> Floats:
        values = np.zeros(x.shape)
        parts = self.classifier.contributions(self.scaler.transform(x))
        values[:, self.scaler.columns] = self.calibrator.slope * parts
        return values


class Contest(RiskModel):
    """A model that is the best of several candidates.

    A fold's winner is chosen, and calibrated, on the out-of-fold scores of the other folds, so
    picking the best of many does not flatter the cross-validated risk.
    """

    columns_: dict[str, list[str]]

    @abstractmethod
    def _training_inputs(self, cohort: Cohort) -> NDArray[np.float32]:
        """Set `columns_`, and return the rows to learn from."""

    @abstractmethod
    def _fit_scaler(self, fold: int, x: NDArray[np.float32], rows: pd.DataFrame) -> Scaler:
        """Choose and scale the columns of the model that leaves `fold` out."""

    @abstractmethod
    def _fit_candidates(
        self, scaler: Scaler, z: Floats, rows: pd.DataFrame
    ) -> Iterator[tuple[Candidate, Classifier]]:
        """Fit the rivals, simplest first: the earlier one wins a tie."""

    def fit(self, cohort: Cohort) -> Self:
        require_cases(cohort.rows)
        per_event = np.clip(_CONTROL_ROWS / cohort.rows["event"].sum(), *_CONTROLS_PER_EVENT)
        cohort = thin_controls(cohort, per_event)
        x = self._training_inputs(cohort)
        scalers, classifiers = {}, {}
        scores: dict[Candidate, Floats] = {}
        for fold in np.unique(cohort.folds).tolist():
            held_out = cohort.folds == fold
            training, rows = x[~held_out], cohort.rows[~held_out]
            scaler = scalers[fold] = self._fit_scaler(fold, training, rows)
            classifiers[fold] = dict(self._fit_candidates(scaler, scaler.transform(training), rows))
            z = scaler.transform(x[held_out])
            for candidate, classifier in classifiers[fold].items():
                scores.setdefault(candidate, np.empty(len(x)))[held_out] = classifier.score(z)

        event, weight = cohort.rows["event"].to_numpy(bool), cohort.rows["weight"].to_numpy(float)
        self.fold_models_: dict[int, FoldModel] = {}
        self.learner_models_: dict[str, dict[int, FoldModel]] = {}
        results = []
        for fold, auc in _auc_in_other_folds(scores, cohort).items():
            others = cohort.folds != fold
            ranked = sorted(auc, key=auc.__getitem__, reverse=True)
            for candidate in ranked:
                models = self.learner_models_.setdefault(candidate.learner, {})
                if fold not in models:
                    platt = Calibrator.fit(scores[candidate][others], event[others], weight[others])
                    models[fold] = FoldModel(scalers[fold], classifiers[fold][candidate], platt)
            self.fold_models_[fold] = self.learner_models_[ranked[0].learner][fold]
            results += [(fold, *c, auc[c], c == ranked[0]) for c in auc]
        columns = ["fold", "learner", "setting", "auc", "is_chosen"]
        self.results_ = pd.DataFrame(results, columns=columns)
        return self

    def predict(self, cohort: Cohort) -> pd.DataFrame:
        return pd.DataFrame({"risk": self._risk(self.fold_models_, cohort)})

    def predict_by_learner(self, cohort: Cohort) -> pd.DataFrame:
        """The risk from each learner at its best setting. Only the winners survive storing."""
        return pd.DataFrame(
            {name: self._risk(models, cohort) for name, models in self.learner_models_.items()}
        )

    def contributions(self, cohort: Cohort) -> pd.DataFrame:
        values = np.empty((len(cohort), len(self._names())), np.float32)
        for rows in batches(cohort):
            values[rows] = self._apply(FoldModel.contributions, self.fold_models_, cohort, rows)
        return pd.DataFrame(values, columns=self._names(), copy=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"learners": self.results_}

    def to_files(self) -> dict[str, bytes]:
        files, folds = {}, {}
        for fold, model in self.fold_models_.items():
            kind = type(model.classifier).__name__
            if kind not in STORABLE:
                raise ValueError("An exact RBF machine holds patients' rows and is never stored.")
            folds[fold] = {"classifier": kind, "calibrator": asdict(model.calibrator)}
            files[f"fold_{fold}_scaler.safetensors"] = _save(model.scaler)
            files[f"fold_{fold}_classifier.safetensors"] = _save(model.classifier)
        state = {"settings": self._settings(), "columns": self.columns_, "folds": folds}
        return files | {"model.json": json.dumps(state).encode()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        state = json.loads(files["model.json"])
        model = cls(**state["settings"])
        model.columns_ = state["columns"]
        model.fold_models_ = {
            int(fold): FoldModel(
                Scaler(**_load(files[f"fold_{fold}_scaler.safetensors"])),
                STORABLE[parts["classifier"]](
                    **_load(files[f"fold_{fold}_classifier.safetensors"])
                ),
                Calibrator(**parts["calibrator"]),
            )
            for fold, parts in state["folds"].items()
        }
        return model

    def _names(self) -> list[str]:
        return [name for names in self.columns_.values() for name in names]

    def _inputs(self, cohort: Cohort, rows: slice) -> NDArray[np.float32]:
        return feature_matrix(cohort, self.columns_, rows)

    def _settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.endswith("_")}

    def _risk(self, models: Mapping[int, FoldModel], cohort: Cohort) -> Floats:
        risk = np.empty(len(cohort))
        for rows in batches(cohort):
            risk[rows] = self._apply(FoldModel.risk, models, cohort, rows)
        return risk

    def _apply(
        self,
        method: Callable[[FoldModel, NDArray[np.float32]], Floats],
        models: Mapping[int, FoldModel],
        cohort: Cohort,
        rows: slice,
    ) -> Floats:
        x = self._inputs(cohort, rows)
        return out_of_fold(models, cohort.folds[rows], lambda m, chosen: method(m, x[chosen]))


def _auc_in_other_folds(
    scores: Mapping[Candidate, Floats], cohort: Cohort
) -> dict[int, dict[Candidate, float]]:
    """For each fold, every candidate's AUC in the other folds, weighted by their events.

    Rows are compared within a fold only. A fold model's level depends on how many events were
    left out of it, which a comparison across folds would mistake for skill.
    """
    folds, event = np.unique(cohort.folds), cohort.rows["event"].to_numpy(bool)
    matrix = np.column_stack(list(scores.values()))
    auc, events = np.zeros((len(folds), len(scores))), np.zeros(len(folds))
    for position, fold in enumerate(folds):
        inside = cohort.folds == fold
        if 0 < event[inside].mean() < 1:
            auc[position] = column_aucs(matrix[inside], event[inside])
            events[position] = event[inside].sum()
    return {
        fold: dict(zip(scores, np.average(auc, 0, events * (folds != fold)), strict=True))
        for fold in folds.tolist()
    }


def _save(arrays: Any) -> bytes:
    return safetensors.numpy.save(
        {field.name: np.ascontiguousarray(getattr(arrays, field.name)) for field in fields(arrays)}
    )


def _load(file: bytes) -> dict[str, Any]:
    return safetensors.numpy.load(file)
