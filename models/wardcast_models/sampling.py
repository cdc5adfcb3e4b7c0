"""Choosing the rows that a learner of rare events is fitted on."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.cohort import Cohort
from wardcast_models.risk_model import NotTrainableError

FEWEST_CASES = 5
FEWEST_CONTROL_ROWS = 4_000


def count_cases(rows: pd.DataFrame) -> int:
    """How many patients have an event."""
    return int(rows.loc[rows["event"].to_numpy(bool), "patient_id"].nunique())


def require_cases(rows: pd.DataFrame) -> None:
    """Raise unless every fold model would learn from enough patients of both kinds."""
    if rows["fold"].nunique() < 2:
        raise NotTrainableError("Training needs patients in at least two folds.")
    event = rows["event"].to_numpy(bool)
    for kind, chosen in (("with", event), ("without", ~event)):
        per_fold = rows.loc[chosen].groupby("fold")["patient_id"].nunique().to_numpy()
        fewest = per_fold.sum() - per_fold.max(initial=0)
        if fewest < FEWEST_CASES:
            raise NotTrainableError(
                f"Each fold's model needs at least {FEWEST_CASES} patients {kind} an infection "
                f"to learn from, and one has {fewest}. Load a longer period."
            )


def thin_controls(cohort: Cohort, controls_per_event: float) -> Cohort:
    """Every event and a sample of the other rows, weighted to stand for all of them."""
    event = cohort.rows["event"].to_numpy(bool)
    controls = np.flatnonzero(~event)
    wanted = max(controls_per_event * event.sum(), FEWEST_CONTROL_ROWS)
    if wanted >= len(controls):
        return cohort
    keep = event.copy()
    keep[np.random.default_rng(0).choice(controls, int(wanted), replace=False)] = True
    weight = cohort.rows["weight"].to_numpy(float)
    stands_for = weight[controls].sum() / weight[keep & ~event].sum()
    thinned = cohort.take(keep)
    thinned.rows["weight"] = np.where(event, weight, weight * stands_for)[keep]
    return thinned


def patient_folds(rows: pd.DataFrame, count: int) -> NDArray[np.int64]:
    """Deal whole patients into folds, with the cases spread evenly among them."""
    patient, names = pd.factorize(rows["patient_id"], sort=True)
    is_case = np.bincount(patient, weights=rows["event"].to_numpy(float)) > 0
    order = np.lexsort((np.random.default_rng(0).permutation(len(names)), ~is_case))
    return (np.argsort(order) % count)[patient]
