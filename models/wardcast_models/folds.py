"""Sending each row to the fold model that may score it."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from wardcast_models.cohort import UNSEEN

Model = TypeVar("Model")


def out_of_fold(
    models: Mapping[int, Model],
    folds: NDArray[np.int64],
    score: Callable[[Model, NDArray[np.bool_]], NDArray[np.floating]],
) -> NDArray[np.float64]:
    """Score rows by the model that left their fold out, and unseen rows by the mean of all models.

    `score(model, chosen)` returns a number, or a row of numbers, for each chosen row.
    """
    unknown = set(np.unique(folds).tolist()) - {UNSEEN, *models}
    if unknown:
        raise ValueError(f"No model left out fold {min(unknown)}.")
    unseen = folds == UNSEEN
    total = np.zeros(0)
    for fold, model in models.items():
        chosen = unseen | (folds == fold)
        if not chosen.any():
            continue
        values = np.asarray(score(model, chosen), dtype=np.float64)
        if not len(total):
            total = np.zeros((len(folds), *values.shape[1:]))
        total[chosen] += values
    total[unseen] /= len(models)
    return total
