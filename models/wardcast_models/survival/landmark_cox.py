"""The landmark supermodel for competing risks, on pandas frames."""

import json
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from wardcast_models.survival import checks
from wardcast_models.survival.hazards import Hazards
from wardcast_models.survival.likelihood import PartialLikelihood
from wardcast_models.survival.newton import CauseFit, maximise
from wardcast_models.survival.stack import BASELINES, Floats, Integers, Stack, time_basis

Z_95 = float(ndtri(0.975))


class LandmarkCox:
    """One Cox model per cause, whose effects are polynomials in the landmark time.

    `baseline` is `stratified` (one per landmark) or `single` (shared, with a polynomial landmark
    effect). Half of `penalty` times each squared coefficient comes off the log-likelihood, and
    `time_penalty_factor` times as much for terms that vary with the landmark.
    """

    def __init__(
        self,
        baseline: str = "stratified",
        degree: int = 2,
        penalty: float = 0.0,
        time_penalty_factor: float = 1.0,
    ) -> None:
        if baseline not in BASELINES:
            raise ValueError(f"baseline must be 'stratified' or 'single', not {baseline!r}.")
        if not isinstance(degree, int | np.integer) or degree < 0:
            raise ValueError(f"degree must be 0, 1, 2, ..., not {degree!r}.")
        for name, value in (("penalty", penalty), ("time_penalty_factor", time_penalty_factor)):
            if not 0 <= value < np.inf:
                raise ValueError(f"{name} must be zero or a positive number, not {value!r}.")
        self.baseline = baseline
        self.degree = int(degree)
        self.penalty = float(penalty)
        self.time_penalty_factor = float(time_penalty_factor)

    def fit(
        self,
        stack: pd.DataFrame,
        covariates: Sequence[str],
        *,
        id: str = "id",
        landmark: str = "landmark",
        time: str = "time",
        status: str = "status",
        horizon: float,
        start: "LandmarkCox | None" = None,
    ) -> Self:
        """Fit every cause on one row per subject and landmark.

        `time` is on the clock of `landmark`, and at most `horizon` after it. `status` is 0 for a
        censored row, else the cause. Errors are clustered by `id`. `start` is a fitted model, and
        the search begins at its coefficients for the terms that both have.
        """
        if isinstance(covariates, str) or not len(covariates):
            raise ValueError("covariates must be a list of one or more column names.")
        landmarks, times = checks.follow_up(stack, landmark, time, horizon)
        rows = Stack(
            checks.numbers(stack, covariates),
            [str(name) for name in covariates],
            cluster=checks.clusters(stack, id),
            landmark=landmarks,
            time=times,
            status=checks.statuses(stack, status),
            baseline=self.baseline,
            degree=self.degree,
        )
        if len(rows.landmarks) <= self.degree:
            raise ValueError(
                f"Column {landmark!r} has {len(rows.landmarks)} landmarks, too few for degree "
                f"{self.degree}. Add landmarks, or set degree={len(rows.landmarks) - 1}."
            )
        ridge = rows.ridge(self.penalty, self.time_penalty_factor)
        fits = [
            maximise(PartialLikelihood(rows, cause), ridge, _start(start, rows, cause))
            for cause in rows.causes
        ]
        self.covariates_, self.landmark_, self.horizon_ = list(covariates), landmark, float(horizon)
        self.summary_ = pd.concat(map(_summarise, fits), ignore_index=True)
        self.statistics_ = pd.DataFrame(map(_statistics, fits))
        self.hazards_ = Hazards.from_fits(fits, horizon)
        return self

    @property
    def summary(self) -> pd.DataFrame:
        """One row per cause and term. The interval (95%) and p-value use the clustered error."""
        self._require_fit()
        coef, error = self.summary_["coef"], self.summary_["se_robust"]
        return self.summary_.assign(
            lower=coef - Z_95 * error, upper=coef + Z_95 * error, p=2 * ndtr(-abs(coef / error))
        )

    def predict(self, rows: pd.DataFrame, horizon: float | None = None) -> pd.DataFrame:
        """Each cause's cumulative incidence by the fitted horizon, or by a shorter one."""
        self._require_fit()
        incidence = self.predict_curves(rows, [self.horizon_ if horizon is None else horizon])
        return incidence.droplevel("ahead", axis=1)

    def predict_curves(self, rows: pd.DataFrame, ahead: Sequence[float]) -> pd.DataFrame:
        """Cumulative incidence at times after each row's landmark, in columns (cause, ahead)."""
        values, at = self._read(rows)
        times = np.unique(np.asarray(ahead, dtype=np.float64))
        if not len(times) or not ((times >= 0) & (times <= self.horizon_)).all():
            raise ValueError(
                f"Times ahead must be from 0 to the fitted horizon, {self.horizon_:g}. "
                "Refit for a longer one."
            )
        hazards = self.hazards_
        incidence = hazards.incidence(hazards.predictor(values, at), at, times)
        columns = pd.MultiIndex.from_product([hazards.causes, times], names=["cause", "ahead"])
        flat = incidence.transpose(0, 2, 1).reshape(len(rows), len(columns))
        return pd.DataFrame(flat, index=rows.index, columns=columns)

    def linear_predictor(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For each cause, the sum of each row's terms times the coefficients in `summary`."""
        values, at = self._read(rows)
        predictor = self.hazards_.predictor(values, at) + self._predictor_at_centres()[at]
        columns = pd.Index(self.hazards_.causes, name="cause")
        return pd.DataFrame(predictor, index=rows.index, columns=columns)

    def baseline_hazard(self) -> pd.DataFrame:
        """Breslow's estimate where the linear predictor is 0, within each landmark's window."""
        self._require_fit()
        hazards, frames = self.hazards_, []
        for index, level in enumerate(np.exp(-self._predictor_at_centres())):
            for cause, jumps in zip(hazards.causes, (hazards.jumps[index] * level).T, strict=True):
                frame = {
                    "cause": cause,
                    "landmark": hazards.landmarks[index],
                    "time": hazards.times[index],
                    "hazard": jumps,
                    "cumulative_hazard": jumps.cumsum(),
                }
                frames.append(pd.DataFrame(frame))
        return pd.concat(frames).sort_values(["cause", "landmark", "time"], ignore_index=True)

    def to_json(self) -> str:
        self._require_fit()
        state = {
            "settings": {name: value for name, value in vars(self).items() if name[-1] != "_"},
            "covariates": self.covariates_,
            "landmark": self.landmark_,
            "horizon": self.horizon_,
            "summary": self.summary_.to_dict("list"),
            "statistics": self.statistics_.to_dict("list"),
            "hazards": self.hazards_.to_dict(),
        }
        return json.dumps(state)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        state = json.loads(text)
        model = cls(**state["settings"])
        model.covariates_, model.landmark_ = state["covariates"], state["landmark"]
        model.horizon_, model.hazards_ = state["horizon"], Hazards.from_dict(state["hazards"])
        model.summary_ = pd.DataFrame(state["summary"])
        model.statistics_ = pd.DataFrame(state["statistics"])
        return model

    def _require_fit(self) -> None:
        if not hasattr(self, "hazards_"):
            raise ValueError("This LandmarkCox is not fitted. Call fit first.")

    def _read(self, rows: pd.DataFrame) -> tuple[Floats, Integers]:
        self._require_fit()
        at = checks.landmark_positions(rows, self.landmark_, self.hazards_.landmarks)
        return checks.numbers(rows, self.covariates_), at

    def _predictor_at_centres(self) -> Floats:
        """Landmarks by causes."""
        hazards = self.hazards_
        predictor = np.einsum("kp,kpc->kc", hazards.centres, hazards.effects)
        if self.baseline == "single":
            coef = self.summary_["coef"].to_numpy().reshape(len(hazards.causes), -1)
            own = coef[:, coef.shape[1] - self.degree :]
            predictor += time_basis(hazards.landmarks, self.degree)[:, 1:] @ own.T
        return predictor


def _start(model: LandmarkCox | None, stack: Stack, cause: int) -> Floats | None:
    if model is None:
        return None
    known = model.summary.query("cause == @cause")
    coef = dict(zip(known["term"], known["coef"], strict=True))
    return np.linalg.solve(stack.uncentring(), [coef.get(term, 0.0) for term in stack.terms])


def _summarise(fit: CauseFit) -> pd.DataFrame:
    stack = fit.likelihood.stack
    uncentre = stack.uncentring()

    def errors(covariance: Floats) -> Floats:
        return np.sqrt(np.maximum((uncentre @ covariance * uncentre).sum(axis=1), 0))

    return pd.DataFrame(
        {
            "cause": fit.likelihood.cause,
            "term": stack.terms,
            "coef": uncentre @ fit.coef,
            "se": errors(fit.covariance),
            "se_robust": errors(fit.robust_covariance()),
        }
    )


def _statistics(fit: CauseFit) -> dict[str, float]:
    return {
        "cause": fit.likelihood.cause,
        "events": int(fit.likelihood.event.sum()),
        "loglik": fit.point.loglik,
        "iterations": fit.iterations,
    }
