"""CREST's two orders of classifier."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.calibration import log_odds
from wardcast_models.cohort import Cohort
from wardcast_models.crest.classifiers import Average, Classifier, Floats
from wardcast_models.crest.contest import Contest
from wardcast_models.crest.learners import Candidate, fit_learners
from wardcast_models.crest.scaling import Scaler
from wardcast_models.crest.selection import PERCENTILES, Selection, select_features
from wardcast_models.predictors import feature_matrix, varying_columns
from wardcast_models.risk_model import NotTrainableError

FEATURE_SETS = {"static": "static", "dynamic": "aligned", "temporal": "synopsis"}
"""The feature set that each first-order model reads."""


class FirstOrder(Contest):
    """The paper's selection, then the best of its four learners, on one feature set.

    The RBF SVM is exact up to `exact_kernel_rows` training rows, and approximated above.
    """

    def __init__(self, feature_set: str = "static", exact_kernel_rows: int = 0) -> None:
        self.feature_set = feature_set
        self.exact_kernel_rows = exact_kernel_rows

    def tables(self) -> dict[str, pd.DataFrame]:
        search: list[tuple[int, str, int, float, bool]] = []
        features: list[tuple[int, str, int]] = []
        names = self._names()
        for fold, found in self.selections_.items():
            for k, auc in zip(PERCENTILES.tolist(), found.auc_by_percentile, strict=True):
                search.append((fold, "percentile", k, auc, k == found.percentile))
            for gamma, auc in enumerate(found.auc_by_gamma, start=1):
                search.append((fold, "gamma", gamma, auc, gamma == found.gamma))
            features += [(fold, names[i], found.votes[i]) for i in found.kept]
        return super().tables() | {
            "selection": pd.DataFrame(
                search, columns=["fold", "parameter", "value", "auc", "is_chosen"]
            ),
            "selected_features": pd.DataFrame(features, columns=["fold", "feature", "votes"]),
        }

    def _training_inputs(self, cohort: Cohort) -> NDArray[np.float32]:
        self.selections_: dict[int, Selection] = {}
        self.columns_ = {self.feature_set: varying_columns(cohort.features[self.feature_set])}
        if not self._names():
            raise NotTrainableError(f"No {self.feature_set} feature differs between patients.")
        return feature_matrix(cohort, self.columns_)

    def _fit_scaler(self, fold: int, x: NDArray[np.float32], rows: pd.DataFrame) -> Scaler:
        self.selections_[fold] = select_features(x, rows)
        return Scaler.fit(x, self.selections_[fold].kept, rows["weight"].to_numpy(float))

    def _fit_candidates(
        self, scaler: Scaler, z: Floats, rows: pd.DataFrame
    ) -> Iterator[tuple[Candidate, Classifier]]:
        return fit_learners(z, rows, self.exact_kernel_rows)


class SecondOrder(Contest):
    """The best of equal-weight averaging and four stackers, on the first order's risks."""

    def __init__(self, exact_kernel_rows: int = 0) -> None:
        self.exact_kernel_rows = exact_kernel_rows

    def _training_inputs(self, cohort: Cohort) -> NDArray[np.float32]:
        self.columns_ = {"scores": list(FEATURE_SETS)}
        if absent := [name for name in FEATURE_SETS if name not in cohort.scores]:
            raise NotTrainableError(f"It needs the risks of {absent[0]}, which the cohort lacks.")
        # A fold's risks are calibrated on the other folds, so their level is low just where its
        # own event rate is high. A stacker would learn outcomes from that: level the folds.
        risk, weight = cohort.scores[self._names()].to_numpy(float), cohort.rows["weight"]
        x = log_odds(risk) + log_odds(np.average(risk, axis=0, weights=weight))
        for fold in np.unique(cohort.folds):
            inside = cohort.folds == fold
            x[inside] -= log_odds(np.average(risk[inside], axis=0, weights=weight[inside]))
        return x.astype(np.float32)

    def _inputs(self, cohort: Cohort, rows: slice) -> NDArray[np.float32]:
        return log_odds(cohort.scores[self._names()].iloc[rows].to_numpy()).astype(np.float32)

    def _fit_scaler(self, fold: int, x: NDArray[np.float32], rows: pd.DataFrame) -> Scaler:
        # Log-odds already share a scale, on which a weak model rightly varies little.
        scaler = Scaler.fit(x, np.arange(x.shape[1]), rows["weight"].to_numpy(float))
        return replace(scaler, spread=np.ones(x.shape[1]))

    def _fit_candidates(
        self, scaler: Scaler, z: Floats, rows: pd.DataFrame
    ) -> Iterator[tuple[Candidate, Classifier]]:
        yield Candidate("average"), Average(scaler.centre)
        yield from fit_learners(z, rows, self.exact_kernel_rows)
