"""The paper's feature selection: a chi-squared percentile K, then the robustness criterion γ.

Candidates are judged by a class-weighted least-squares SVM. The sets that a fold compares are
nested, so one Cholesky factor gives the exact fit on every one of them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.stats import rankdata
from sklearn.feature_selection import chi2

from wardcast_models.crest.scaling import filled, medians, spreads
from wardcast_models.sampling import count_cases, patient_folds

PERCENTILES = np.arange(5, 101, 5)
_FOLDS = 10
_PENALTY_IN_CASES = 60


@dataclass(frozen=True)
class Selection:
    """Mean validation AUC by K and by γ, and how many folds chose each column at the best K."""

    auc_by_percentile: NDArray[np.float64]
    auc_by_gamma: NDArray[np.float64]
    votes: NDArray[np.int64]

    @property
    def percentile(self) -> int:
        return int(PERCENTILES[np.argmax(self.auc_by_percentile)])

    @property
    def gamma(self) -> int:
        """The best γ; of equals, the one that keeps fewest features."""
        return len(self.auc_by_gamma) - int(np.nanargmax(self.auc_by_gamma[::-1]))

    @property
    def kept(self) -> NDArray[np.int64]:
        return np.flatnonzero(self.votes >= self.gamma)


def selection_folds(rows: pd.DataFrame) -> NDArray[np.int64]:
    """Ten folds of whole patients, or as many as can each hold a case."""
    return patient_folds(rows, min(_FOLDS, count_cases(rows)))


def ridge_penalty(rows: pd.DataFrame) -> float:
    """The SVM's penalty. It weighs as much as a fixed number of cases, however many rows."""
    return len(rows) * _PENALTY_IN_CASES / count_cases(rows)


def percentile_sizes(columns: int) -> NDArray[np.int64]:
    return -(-columns * PERCENTILES // 100)


def column_aucs(scores: NDArray[np.float64], event: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The AUC of each column of scores, by Mann and Whitney's rank sum."""
    # Rounded, so that equal rows tie whatever order their terms were added in.
    ranks = rankdata(scores.round(10), axis=0)
    return (ranks[event].mean(axis=0) - (event.sum() + 1) / 2) / (~event).sum()


def select_features(x: NDArray[np.float32], rows: pd.DataFrame) -> Selection:
    """Search K and γ. `rows` has the `patient_id` and `event` of each row of `x`."""
    event, fold_of, penalty = (
        rows["event"].to_numpy(bool),
        selection_folds(rows),
        ridge_penalty(rows),
    )
    folds = [_Fold.fit(x, event, fold_of == fold, penalty) for fold in np.unique(fold_of)]

    sizes = percentile_sizes(x.shape[1])
    auc_by_percentile = np.mean([fold.auc(fold.ranking, sizes) for fold in folds], axis=0)
    best_size = sizes[np.argmax(auc_by_percentile)]
    chosen = np.concatenate([fold.ranking[:best_size] for fold in folds])
    votes = np.bincount(chosen, minlength=x.shape[1])

    by_votes = np.argsort(-votes, kind="stable")
    sizes = np.count_nonzero(votes[:, None] > np.arange(len(folds)), axis=0)
    auc_by_gamma = np.mean([fold.auc(by_votes, sizes) for fold in folds], axis=0)
    return Selection(auc_by_percentile, np.where(sizes > 0, auc_by_gamma, np.nan), votes)


@dataclass(frozen=True)
class _Fold:
    """One fold's ranking, the normal equations of its training rows, and its validation rows."""

    ranking: NDArray[np.int64]
    gram: NDArray[np.float64]
    moment: NDArray[np.float64]
    validation: NDArray[np.float64]
    event: NDArray[np.bool_]

    @classmethod
    def fit(
        cls,
        x: NDArray[np.float32],
        event: NDArray[np.bool_],
        held_out: NDArray[np.bool_],
        penalty: float,
    ) -> Self:
        training, label = x[~held_out], event[~held_out]
        fill = medians(training)
        z = filled(training, fill)
        z -= z.min(axis=0)
        # The statistic is proportional to a column's scale, so this is chi-squared on 0 to 1.
        with np.errstate(invalid="ignore"):
            statistic = chi2(z, label)[0] / z.max(axis=0)
        ranking = np.argsort(np.nan_to_num(statistic, nan=-1), kind="stable")[::-1]

        spread = spreads(z)
        weight = 0.5 / np.where(label, label.mean(), 1 - label.mean())
        root = np.sqrt(weight)
        z -= weight @ z / len(z)
        z *= root[:, None]
        gram = z.T @ z / np.outer(spread, spread) + penalty * np.eye(len(spread))
        moment = np.where(label, root, -root) @ z / spread
        # Left uncentred: a shift of every score changes no AUC.
        return cls(ranking, gram, moment, filled(x[held_out], fill) / spread, event[held_out])

    def auc(self, order: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
        """Validation AUC of the SVM on the first columns of `order`, for each of `sizes`."""
        order = order[: sizes.max()]
        distinct, position = np.unique(sizes, return_inverse=True)
        factor = cholesky(self.gram[np.ix_(order, order)], check_finite=False)
        forward = solve_triangular(factor, self.moment[order], trans="T", check_finite=False)
        within = np.arange(len(order))[:, None] < distinct
        coefficients = solve_triangular(factor, forward[:, None] * within, check_finite=False)
        return column_aucs(self.validation[:, order] @ coefficients, self.event)[position]
