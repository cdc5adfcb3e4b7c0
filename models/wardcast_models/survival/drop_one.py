"""How well the supermodel ranks held-out patients when it is refitted without one covariate."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.evaluation.discrimination import auroc_by_time
from wardcast_models.survival.hazards import Hazards, by_landmark
from wardcast_models.survival.incidence import cumulative_incidence
from wardcast_models.survival.newton import CauseFit
from wardcast_models.survival.preparation import design
from wardcast_models.survival.stack import Floats, Integers
from wardcast_models.survival.training import Training

_STEPS = 4


def risks_without(
    training: Training, features: pd.DataFrame, time: Floats, covariates: list[str]
) -> NDArray[np.float32]:
    """Rows by models: the risk with every covariate, then without each in turn.

    Each cause is refitted by one Newton step, and the baselines are kept, in a few coarse steps.
    """
    model, hazards = training.model, training.model.hazards
    belongs = np.equal.outer(covariates, [column.covariate for column in model.columns])
    dropped = [np.empty(0, np.int64), *map(np.flatnonzero, belongs)]
    effects = np.array([[_effects_without(fit, c) for fit in training.fits] for c in dropped])
    values = design(features, model.columns)
    risks = np.empty((len(values), len(dropped)), np.float32)
    for index, rows in by_landmark(model.positions(time)):
        weights = effects[:, :, index].reshape(-1, values.shape[1])
        predictor = (values[rows] - hazards.centres[index]) @ weights.T
        jumps = _coarse_jumps(hazards, index)
        incidence = cumulative_incidence(
            predictor.reshape(-1, len(hazards.causes)), jumps, np.array([len(jumps)])
        )
        risks[rows] = incidence[:, 0, 0].reshape(len(rows), -1)
    return risks


def drop_one_table(
    risks: NDArray[np.float32], infected: NDArray[np.bool_], time: Floats, covariates: list[str]
) -> pd.DataFrame:
    full, *reduced = (auroc_by_time(infected, risk, time) for risk in risks.T)
    frames = [
        pd.DataFrame(
            {
                "covariate": covariate,
                "landmark_hour": full.index,
                "auroc_full": full,
                "auroc": without,
                "relative_change": without / full.where(full > 0) - 1,
            }
        )
        for covariate, without in zip(covariates, reduced, strict=True)
    ]
    return pd.concat(frames, ignore_index=True)


def _effects_without(fit: CauseFit, columns: Integers) -> Floats:
    """Landmarks by columns: where the likelihood's quadratic expansion peaks with these at zero."""
    stack = fit.likelihood.stack
    terms = np.flatnonzero(np.isin(stack.columns, columns))
    pull = np.linalg.solve(fit.covariance[np.ix_(terms, terms)], fit.coef[terms])
    return stack.effects(fit.coef - fit.covariance[:, terms] @ pull)[:, : len(stack.names)]


def _coarse_jumps(hazards: Hazards, index: int) -> Floats:
    parts = np.array_split(hazards.jumps[index], _STEPS)
    return np.array([part.sum(axis=0) for part in parts if len(part)])
