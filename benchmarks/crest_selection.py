"""CREST's feature selection beside the same search as a scikit-learn grid search."""

import argparse
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from wardcast_models.crest.selection import (
    Selection,
    percentile_sizes,
    ridge_penalty,
    select_features,
    selection_folds,
)


def grid_search(x: NDArray[np.float32], rows: pd.DataFrame) -> Selection:
    x, event = x.astype(np.float64), rows["event"].to_numpy(bool)
    folds = PredefinedSplit(selection_folds(rows))
    pipeline = Pipeline(
        [
            ("impute", SimpleImputer(strategy="median", keep_empty_features=True)),
            ("unit", MinMaxScaler()),
            ("select", SelectKBest(chi2)),
            ("standardise", StandardScaler()),
            ("svm", RidgeClassifier(ridge_penalty(rows), class_weight="balanced")),
        ]
    )

    def search(grid: dict[str, list]) -> NDArray[np.float64]:
        found = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=folds, refit=False)
        return found.fit(x, event).cv_results_["mean_test_score"]

    sizes = percentile_sizes(x.shape[1]).tolist()
    by_percentile = search({"select__k": sizes})
    pipeline.set_params(select__k=sizes[np.argmax(by_percentile)])
    votes = np.sum(
        [pipeline[:3].fit(x[part], event[part])[-1].get_support() for part, _ in folds.split()],
        axis=0,
    )
    gammas = range(1, folds.get_n_splits() + 1)
    keepers = [ColumnTransformer([("keep", "passthrough", votes >= gamma)]) for gamma in gammas]
    return Selection(by_percentile, search({"select": keepers}), votes)


def sample(count: int, columns: int, seed: int) -> tuple[NDArray[np.float32], pd.DataFrame]:
    """Correlated readings and flags, partly missing, of which a tenth bear on the outcome."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, columns)) + 0.5 * rng.normal(size=(count, 1))
    x[:, ::4] = x[:, ::4] > 1
    signal = x[:, : columns // 10].sum(axis=1)
    event = (signal - signal.mean()) / signal.std() + rng.logistic(size=count) > 1.5
    x[rng.random(x.shape) < 0.2] = np.nan
    return x.astype(np.float32), pd.DataFrame({"patient_id": np.arange(count) // 2, "event": event})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    # The paper's training set, and a hospital's thinned patient-days.
    shapes = [(400, 40)] if parser.parse_args().small else [(930, 750), (5_000, 250)]
    print("rows  columns  wardcast_cpu_s  grid_search_cpu_s  ratio    K   γ  features")
    for count, columns in shapes:
        x, rows = sample(count, columns, seed=0)
        started = time.process_time()
        ours = select_features(x, rows)
        between = time.process_time()
        theirs = grid_search(x, rows)
        fast, slow = between - started, time.process_time() - between
        assert (ours.percentile, ours.gamma) == (theirs.percentile, theirs.gamma)
        np.testing.assert_array_equal(ours.kept, theirs.kept)
        print(
            f"{count:4} {columns:8} {fast:15.2f} {slow:18.2f} {slow / fast:6.0f}"
            f" {ours.percentile:4} {ours.gamma:3} {len(ours.kept):9}"
        )


if __name__ == "__main__":
    main()
