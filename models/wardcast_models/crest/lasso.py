"""A sparse additive challenger that reads every feature set at once."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from wardcast_models.cohort import Cohort
from wardcast_models.crest.classifiers import Classifier, Floats, Linear
from wardcast_models.crest.contest import Contest
from wardcast_models.crest.learners import Candidate, class_weights
from wardcast_models.crest.scaling import Scaler
from wardcast_models.predictors import feature_matrix, varying_columns
from wardcast_models.risk_model import NotTrainableError

# Roughly how many standard errors a feature's effect must reach for it to enter the model.
_ENTRY_THRESHOLDS = (1.5, 1.0, 0.5)


class Lasso(Contest):
    """Class-weighted logistic regression with an L1 penalty.

    With few cases, a thousand features and a handful of true causes, it wastes less of the
    evidence than selecting within each set and combining afterwards.
    """

    def tables(self) -> dict[str, pd.DataFrame]:
        effects = []
        for fold, model in self.fold_models_.items():
            assert isinstance(model.classifier, Linear)
            per_deviation = model.classifier.coefficients * model.calibrator.slope
            effect = {
                "fold": fold,
                "feature": self._names(),
                "log_odds_ratio": per_deviation / model.scaler.spread,
                "standard_deviation": model.scaler.spread,
            }
            effects.append(pd.DataFrame(effect)[per_deviation != 0])
        return super().tables() | {"coefficients": pd.concat(effects, ignore_index=True)}

    def _training_inputs(self, cohort: Cohort) -> NDArray[np.float32]:
        self.columns_ = {name: varying_columns(frame) for name, frame in cohort.features.items()}
        if not self._names():
            raise NotTrainableError("No feature differs between patients.")
        return feature_matrix(cohort, self.columns_)

    def _fit_scaler(self, fold: int, x: NDArray[np.float32], rows: pd.DataFrame) -> Scaler:
        return Scaler.fit(x, np.arange(x.shape[1]), rows["weight"].to_numpy(float))

    def _fit_candidates(
        self, scaler: Scaler, z: Floats, rows: pd.DataFrame
    ) -> Iterator[tuple[Candidate, Classifier]]:
        event, weight = rows["event"].to_numpy(bool), class_weights(rows)
        standard_error = np.sqrt(weight.sum()) / 2
        for threshold in _ENTRY_THRESHOLDS:
            lasso = LogisticRegression(
                C=1 / (threshold * standard_error),
                l1_ratio=1,
                solver="liblinear",
                intercept_scaling=10,
                tol=1e-2,
                random_state=0,
            ).fit(z, event, weight)
            yield Candidate("lasso", f"z={threshold}"), Linear(lasso.coef_[0], lasso.intercept_)
