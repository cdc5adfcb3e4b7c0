"""One supermodel, from the raw features of its training rows to what scores new ones."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wardcast_models.risk_model import NotTrainableError
from wardcast_models.survival.hazards import Hazards, by_landmark
from wardcast_models.survival.newton import CauseFit
from wardcast_models.survival.penalty import fit_with_chosen_penalty
from wardcast_models.survival.preparation import Column, design, learn_columns
from wardcast_models.survival.stack import Floats, Integers, Stack

INFECTION = 1
"""The status of an infection. Being the lowest, it is the first cause in every array."""

_DEGREE = 2
_INFECTIONS_PER_BASELINE = 30


@dataclass(frozen=True)
class FoldModel:
    columns: list[Column]
    hazards: Hazards

    def positions(self, time: Floats) -> Integers:
        return _positions(self.hazards.landmarks, time)

    def predictor(self, features: pd.DataFrame, time: Floats) -> Floats:
        return self.hazards.predictor(design(features, self.columns), self.positions(time))

    def incidence(self, predictor: Floats, time: Floats, ahead: Floats) -> Floats:
        return self.hazards.incidence(predictor, self.positions(time), ahead)

    def contributions(self, features: pd.DataFrame, time: Floats, covariates: list[str]) -> Floats:
        """Rows by covariates, which add up to the infection's linear predictor."""
        values = design(features, self.columns)
        belongs = np.equal.outer([column.covariate for column in self.columns], covariates)
        shares = np.empty((len(values), len(covariates)))
        for index, rows in by_landmark(self.positions(time)):
            effects = self.hazards.effects[index, :, :1] * belongs
            shares[rows] = (values[rows] - self.hazards.centres[index]) @ effects
        return shares

    def to_dict(self) -> dict[str, Any]:
        return {"columns": list(map(asdict, self.columns)), "hazards": self.hazards.to_dict()}

    @classmethod
    def from_dict(cls, state: Mapping[str, Any]) -> Self:
        columns = [Column(**column) for column in state["columns"]]
        return cls(columns, Hazards.from_dict(state["hazards"]))


@dataclass(frozen=True)
class Training:
    """A model with its working for each cause, which holds patients' rows and is never stored."""

    model: FoldModel
    fits: tuple[CauseFit, ...]
    ridges: tuple[Floats, ...]


def train(features: pd.DataFrame, rows: pd.DataFrame, horizon: float, baseline: str) -> Training:
    """Fit each cause that occurs. `rows` has `patient`, `time`, `exit_time` and `status`."""
    columns = learn_columns(features)
    if not columns:
        raise NotTrainableError("No covariate varies between the training patients.")
    time, status = rows["time"].to_numpy(np.float64), rows["status"].to_numpy()
    landmarks = _pooled_landmarks(time, status == INFECTION)
    landmark = landmarks[_positions(landmarks, time)]
    stack = Stack(
        design(features, columns),
        [column.term for column in columns],
        cluster=pd.factorize(rows["patient"])[0],
        landmark=landmark,
        time=rows["exit_time"].to_numpy(np.float64) - (time - landmark),
        status=status,
        baseline=baseline,
        degree=min(_DEGREE, len(landmarks) - 1),
    )
    fits, ridges = zip(*(fit_with_chosen_penalty(stack, c) for c in stack.causes), strict=True)
    return Training(FoldModel(columns, Hazards.from_fits(fits, horizon)), fits, ridges)


def _pooled_landmarks(time: Floats, infected: np.ndarray) -> Floats:
    """The first of each run of landmarks that together have enough infections for a baseline.

    Left alone, a landmark without infections would give every patient there a risk of zero.
    """
    landmarks, at = np.unique(time, return_inverse=True)
    firsts, first, gathered = [], 0, 0
    for index, infections in enumerate(np.bincount(at, infected)):
        gathered += infections
        if gathered >= _INFECTIONS_PER_BASELINE:
            firsts.append(first)
            first, gathered = index + 1, 0
    return landmarks[firsts or [0]]


def _positions(landmarks: Floats, time: Floats) -> Integers:
    """The latest landmark at or before each time, or the first where there is none."""
    return np.maximum(np.searchsorted(landmarks, time, "right") - 1, 0)
