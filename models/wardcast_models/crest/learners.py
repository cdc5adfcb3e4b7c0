"""The paper's four class-weighted learners, each over a short range of regularisation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from wardcast_models.crest.classifiers import (
    Classifier,
    Floats,
    Forest,
    Fourier,
    Linear,
    SupportVectors,
)
from wardcast_models.sampling import count_cases

_LOGISTIC_COSTS = (0.003, 0.03, 0.3)
_LINEAR_SVM_COSTS = (0.0004, 0.004, 0.04)
_RBF_SVM_COSTS = (0.1, 1.0)
_FOURIER_FEATURES = 300
_FOREST_DEPTH = 6


class Candidate(NamedTuple):
    learner: str
    setting: str = ""


def fit_learners(
    z: Floats, rows: pd.DataFrame, exact_kernel_rows: int
) -> Iterator[tuple[Candidate, Classifier]]:
    """Fit every learner at every setting on scaled rows."""
    event, weight = rows["event"].to_numpy(bool), class_weights(rows)
    for cost in _LOGISTIC_COSTS:
        logistic = LogisticRegression(C=cost, tol=1e-3, max_iter=500).fit(z, event, weight)
        line = Linear(logistic.coef_[0], logistic.intercept_)
        yield Candidate("logistic_regression", f"C={cost}"), line
    for cost in _LINEAR_SVM_COSTS:
        yield Candidate("linear_svm", f"C={cost}"), _linear_svm(z, event, weight, cost)
    fit_rbf = _exact_rbf if len(z) <= exact_kernel_rows else _approximate_rbf
    machines = fit_rbf(z, event, weight, gamma=0.25 / z.shape[1])
    for cost, machine in zip(_RBF_SVM_COSTS, machines, strict=True):
        yield Candidate("rbf_svm", f"C={cost}"), machine
    yield Candidate("random_forest", f"depth={_FOREST_DEPTH}"), _forest(z, event, weight)


def class_weights(rows: pd.DataFrame) -> Floats:
    """Weights under which each class counts as many times as there are cases.

    A case's rows are near copies and controls are plenty, so the cases are the real size of the
    sample. On that scale a cost C suits a small hospital and a large one alike.
    """
    event, weight = rows["event"].to_numpy(bool), rows["weight"].to_numpy(float)
    return weight * count_cases(rows) / np.where(event, weight[event].sum(), weight[~event].sum())


def _linear_svm(z: Floats, event: NDArray[np.bool_], weight: Floats, cost: float) -> Linear:
    # The solver penalises the intercept as a coefficient; scaling it up frees it.
    svm = LinearSVC(C=cost, dual=False, tol=1e-2, intercept_scaling=10).fit(z, event, weight)
    return Linear(svm.coef_[0], svm.intercept_)


def _exact_rbf(
    z: Floats, event: NDArray[np.bool_], weight: Floats, gamma: float
) -> Iterator[Classifier]:
    for cost in _RBF_SVM_COSTS:
        svm = SVC(C=cost, gamma=gamma).fit(z, event, weight)
        yield SupportVectors(svm.support_vectors_, svm.dual_coef_[0], svm.intercept_, gamma)


def _approximate_rbf(
    z: Floats, event: NDArray[np.bool_], weight: Floats, gamma: float
) -> Iterator[Classifier]:
    sampler = RBFSampler(gamma=gamma, n_components=_FOURIER_FEATURES, random_state=0)
    waves = sampler.fit_transform(z.astype(np.float32))
    for cost in _RBF_SVM_COSTS:
        line = _linear_svm(waves, event, weight, cost)
        coefficients = line.coefficients * np.sqrt(2 / _FOURIER_FEATURES)
        yield Fourier(sampler.random_weights_, sampler.random_offset_, coefficients, line.intercept)


def _forest(z: Floats, event: NDArray[np.bool_], weight: Floats) -> Forest:
    """One round of parallel trees on squared error, which for two classes is Gini's split."""
    columns = z.shape[1]
    per_tree = min(columns, max(10, round(2 * np.sqrt(columns))))
    settings = {
        "objective": "reg:squarederror",
        "base_score": 0.5,
        "learning_rate": 1,
        "num_parallel_tree": 80,
        "max_depth": _FOREST_DEPTH,
        "min_child_weight": 2,
        "reg_lambda": 2,
        "subsample": 0.6,
        "colsample_bytree": per_tree / columns,
        "colsample_bynode": 0.5,
        "max_bin": 32,
    }
    training = xgboost.QuantileDMatrix(z, event, max_bin=32)
    training.set_weight(weight)
    return Forest(np.frombuffer(xgboost.train(settings, training, 1).save_raw("ubj"), np.uint8))
