"""`lmcr`: the landmark competing-risks supermodel as a published risk model."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from wardcast_models.calibration import log_odds
from wardcast_models.cohort import Cohort
from wardcast_models.folds import out_of_fold
from wardcast_models.risk_model import NotTrainableError, RiskModel
from wardcast_models.survival import checks
from wardcast_models.survival.curves import incidence_curves
from wardcast_models.survival.drop_one import drop_one_table, risks_without
from wardcast_models.survival.effect_tables import effect_tables
from wardcast_models.survival.stack import BASELINES, Floats
from wardcast_models.survival.training import INFECTION, FoldModel, train

_FILE = "supermodel.json"
_FEWEST_INFECTED_PATIENTS = 15


def _schema(**types: pa.DataType) -> pa.Schema:
    return pa.schema(types)


_TEXT, _REAL, _WHOLE = pa.string(), pa.float64(), pa.int64()

TABLE_COLUMNS = {
    "coefficients": _schema(
        cause=_TEXT,
        term=_TEXT,
        covariate=_TEXT,
        coef=_REAL,
        se=_REAL,
        se_robust=_REAL,
        penalty=_REAL,
        u_zero_hour=_REAL,
        u_one_hour=_REAL,
    ),
    "hazard_ratios": _schema(
        cause=_TEXT,
        covariate=_TEXT,
        landmark_hour=_REAL,
        hazard_ratio=_REAL,
        lower=_REAL,
        upper=_REAL,
        step=_REAL,
        per=_TEXT,
    ),
    "incidence_curves": _schema(
        landmark_hour=_REAL,
        quartile=_WHOLE,
        hours_ahead=_REAL,
        predicted=_REAL,
        observed=_REAL,
        at_risk=_WHOLE,
    ),
    "drop_one": _schema(
        covariate=_TEXT,
        landmark_hour=_REAL,
        auroc_full=_REAL,
        auroc=_REAL,
        relative_change=_REAL,
    ),
}
"""The columns of each of `Supermodel.tables()`."""


class Supermodel(RiskModel):
    """The risk of infection within the horizon, with death and discharge as competing events.

    `scores` names earlier models, whose risks join the covariates as `NAME_log_odds`.
    """

    def __init__(
        self,
        baseline: str = "stratified",
        merge_death_and_discharge: bool = False,
        scores: tuple[str, ...] = (),
    ) -> None:
        if baseline not in BASELINES:
            raise ValueError(f"icu_baseline must be 'stratified' or 'single', not {baseline!r}.")
        if merge_death_and_discharge not in (True, False):
            raise ValueError("icu_merge_death_and_discharge must be true or false.")
        self.baseline, self.scores = baseline, tuple(scores)
        self.merge_death_and_discharge = bool(merge_death_and_discharge)

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(
            baseline=settings["icu_baseline"],
            merge_death_and_discharge=settings["icu_merge_death_and_discharge"],
        )

    def fit(self, cohort: Cohort) -> Self:
        # A row that is censored at its own landmark was never observed at risk.
        given = cohort.rows
        followed = (given["outcome"] != "censored") | (given["exit_time"] > given["time"])
        cohort = cohort if followed.all() else cohort.take(followed.to_numpy())
        rows, features = self._outcomes(cohort), self._features(cohort)
        time = rows["time"].to_numpy(np.float64)

        whole = train(features, rows, cohort.horizon, self.baseline)
        tables = effect_tables(whole, self._cause_names(), np.unique(time))
        covariates = list(dict.fromkeys(column.covariate for column in whole.model.columns))
        del whole

        models, predictors = {}, {}
        reduced = np.empty((len(rows), len(covariates) + 1), np.float32)
        for fold in np.unique(cohort.folds).tolist():
            out = cohort.folds == fold
            training = train(features[~out], rows[~out], cohort.horizon, self.baseline)
            models[fold] = training.model
            predictors[fold] = training.model.predictor(features[out], time[out])
            reduced[out] = risks_without(training, features[out], time[out], covariates)
            del training

        infected = rows["status"].to_numpy() == INFECTION
        tables["incidence_curves"] = incidence_curves(models, predictors, rows, cohort.horizon)
        tables["drop_one"] = drop_one_table(reduced, infected, time, covariates)
        self.models_, self.horizon_, self.tables_ = models, float(cohort.horizon), tables
        return self

    def predict(self, cohort: Cohort) -> pd.DataFrame:
        """`risk`, and `competing_risk`: that of dying or leaving first."""
        if cohort.horizon != self.horizon_:
            raise ValueError(
                f"The model was trained for a horizon of {self.horizon_:g} h, not "
                f"{cohort.horizon:g} h. Restore icu_horizon_hours, or set retrain."
            )

        def risks(model: FoldModel, features: pd.DataFrame, time: Floats) -> Floats:
            predictor = model.predictor(features, time)
            incidence = model.incidence(predictor, time, np.array([self.horizon_]))[:, 0]
            return np.column_stack([incidence[:, 0], incidence[:, 1:].sum(axis=1)])

        return self._score(cohort, risks, ["risk", "competing_risk"])

    def contributions(self, cohort: Cohort) -> pd.DataFrame:
        """Each covariate's part of the infection's log-hazard, against the training mean's."""
        columns = (column for model in self.models_.values() for column in model.columns)
        names = list(dict.fromkeys(column.covariate for column in columns))
        return self._score(
            cohort, lambda model, features, time: model.contributions(features, time, names), names
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        """The findings of `fit`, laid out as `TABLE_COLUMNS`. A model read from files has none."""
        return self.tables_

    def to_files(self) -> dict[str, bytes]:
        state = {
            "baseline": self.baseline,
            "merge_death_and_discharge": self.merge_death_and_discharge,
            "scores": self.scores,
            "horizon": self.horizon_,
            "models": {fold: model.to_dict() for fold, model in self.models_.items()},
        }
        return {_FILE: json.dumps(state).encode()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        state = json.loads(files[_FILE])
        model = cls(state["baseline"], state["merge_death_and_discharge"], tuple(state["scores"]))
        model.models_ = {int(k): FoldModel.from_dict(v) for k, v in state["models"].items()}
        model.horizon_, model.tables_ = state["horizon"], {}
        return model

    def _cause_names(self) -> dict[int, str]:
        if self.merge_death_and_discharge:
            return {INFECTION: "infection", 2: "death_or_discharge"}
        return {INFECTION: "infection", 2: "death", 3: "discharge"}

    def _outcomes(self, cohort: Cohort) -> pd.DataFrame:
        """The rows in the form that `train` reads, once they are known to be enough."""
        given = cohort.rows
        discharge = 2 if self.merge_death_and_discharge else 3
        codes = {"none": 0, "censored": 0, "infection": INFECTION, "death": 2}
        status = given["outcome"].astype(object).map({**codes, "discharge": discharge})
        if status.isna().any():
            raise ValueError(f"Column 'outcome' must be one of {', '.join(codes)} or discharge.")
        rows = given[["time", "exit_time", "fold"]].assign(
            patient=checks.clusters(given, "patient_id"), status=status.astype(np.int64)
        )
        infected = rows[rows["status"] == INFECTION].groupby("fold")["patient"].nunique()
        fewest = int(infected.sum() - max(infected, default=0))
        if fewest < _FEWEST_INFECTED_PATIENTS:
            raise NotTrainableError(
                f"Too few infections: {infected.sum()} training patients have one, and every "
                f"fold's model needs {_FEWEST_INFECTED_PATIENTS} outside its own fold."
            )
        checks.follow_up(rows, "time", "exit_time", cohort.horizon)
        if given["weight"].nunique() > 1:
            raise ValueError("The supermodel takes no row weights. Fit it on all landmark rows.")
        return rows

    def _features(self, cohort: Cohort) -> pd.DataFrame:
        features = cohort.features["covariates"].copy(deep=False)
        for name in self.scores:
            if name not in cohort.scores:
                raise ValueError(f"This model needs the scores of {name!r}. Score with that first.")
            features[f"{name}_log_odds"] = log_odds(cohort.scores[name].to_numpy(np.float64))
        return features

    def _score(
        self,
        cohort: Cohort,
        score: Callable[[FoldModel, pd.DataFrame, Floats], Floats],
        names: list[str],
    ) -> pd.DataFrame:
        if not len(cohort):
            return pd.DataFrame(columns=names, dtype=np.float64)
        features, time = self._features(cohort), checks.numbers(cohort.rows, ["time"])[:, 0]
        values = out_of_fold(
            self.models_, cohort.folds, lambda model, rows: score(model, features[rows], time[rows])
        )
        return pd.DataFrame(values, columns=names)
