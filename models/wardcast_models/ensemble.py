"""A weighted sum of earlier models' log-odds, learnt from their out-of-fold risks."""

import json
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from wardcast_models.calibration import log_odds
from wardcast_models.cohort import Cohort
from wardcast_models.folds import out_of_fold
from wardcast_models.risk_model import NotTrainableError, RiskModel

Floats = NDArray[np.float64]

# A normal prior around equal weights: it decides where cases are few or the models alike.
_PRIOR_SD = 0.25


class Ensemble(RiskModel):
    """Stacks those of `candidates` that were trained. No weight is negative."""

    def __init__(self, candidates: Sequence[str] = ("lmcr", "deep_lmcr", "xgboost")) -> None:
        self.candidates = candidates

    def fit(self, cohort: Cohort) -> Self:
        self.members_ = [name for name in self.candidates if name in cohort.scores]
        if len(self.members_) < 2:
            raise NotTrainableError("It needs two trained models to combine.")
        event, weight = cohort.rows["event"].to_numpy(float), cohort.rows["weight"].to_numpy(float)
        self.typical_ = float(logit(np.average(event, weights=weight)))
        design = self._design(cohort)
        members_risk = cohort.scores[self.members_].to_numpy().mean(axis=1)
        self.coefficients_ = {}
        for fold in np.unique(cohort.folds).tolist():
            others = cohort.folds != fold
            coefficients = _stack(design[others], event[others], weight[others])
            # The members are calibrated, so keep their level. A level fitted again would rise in
            # each fold with few infections, and rank whole folds wrongly against each other.
            level = np.average(members_risk[others], weights=weight[others])
            fitted = np.average(expit(design[others] @ coefficients), weights=weight[others])
            coefficients[0] += logit(level) - logit(fitted)
            self.coefficients_[fold] = coefficients
        return self

    def predict(self, cohort: Cohort) -> pd.DataFrame:
        design = self._design(cohort)
        risk = out_of_fold(
            self.coefficients_,
            cohort.folds,
            lambda coefficients, chosen: expit((design[chosen] * coefficients).sum(axis=1)),
        )
        return pd.DataFrame({"risk": risk})

    def contributions(self, cohort: Cohort) -> pd.DataFrame:
        """Each member's weighted log-odds above those of the average risk in training."""
        design = self._design(cohort)
        shares = out_of_fold(
            self.coefficients_,
            cohort.folds,
            lambda coefficients, chosen: design[chosen, 1:] * coefficients[1:],
        )
        return pd.DataFrame(shares, columns=self.members_)

    def to_files(self) -> dict[str, bytes]:
        state = {
            "members": self.members_,
            "typical": self.typical_,
            "coefficients": {fold: c.tolist() for fold, c in self.coefficients_.items()},
        }
        return {"model.json": json.dumps(state).encode()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        state = json.loads(files["model.json"])
        model = cls()
        model.members_, model.typical_ = state["members"], state["typical"]
        model.coefficients_ = {int(f): np.array(c) for f, c in state["coefficients"].items()}
        return model

    def _design(self, cohort: Cohort) -> Floats:
        above_typical = log_odds(cohort.scores[self.members_].to_numpy()) - self.typical_
        return np.column_stack([np.ones(len(cohort)), above_typical])


def _stack(design: Floats, event: Floats, weight: Floats) -> Floats:
    """The intercept and weights of a logistic regression, with weights kept from going negative."""
    members = design.shape[1] - 1
    start = np.r_[logit(np.average(event, weights=weight)), np.full(members, 1 / members)]
    precision = np.r_[0, np.full(members, _PRIOR_SD**-2)]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        margin, pull = design @ coefficients, precision * (coefficients - start)
        misfit = weight @ (np.logaddexp(0, margin) - event * margin)
        gradient = design.T @ (weight * (expit(margin) - event))
        return misfit + pull @ (coefficients - start) / 2, gradient + pull

    bounds = [(None, None)] + [(0, None)] * members
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
