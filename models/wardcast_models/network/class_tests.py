"""Whether the salient 8 h before an infection fall into other clinical classes than the rest."""

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.stats import ks_2samp

from wardcast_models.network.saliency import CLASSES

PERMUTATIONS = 9999
PLACEMENTS = ("salient", "random")
CLASS_COLUMNS = pa.schema(
    {
        "placement": pa.string(),
        "salient_class": pa.int64(),
        "infected_windows": pa.int64(),
        "other_windows": pa.int64(),
        "ks_p_value": pa.float64(),
        "permutation_p_value": pa.float64(),
    }
)


def class_table(windows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A row per placement and class, each with its placement's p-values.

    `windows` has `patient_id`, `event`, and the class of each placement under that one's name.
    """
    sample = _one_per_patient(windows, rng)
    tables = []
    for placement in PLACEMENTS:
        infected, others = _by_outcome(windows, placement)
        table = {
            "placement": placement,
            "salient_class": np.arange(CLASSES),
            "infected_windows": np.bincount(infected, minlength=CLASSES),
            "other_windows": np.bincount(others, minlength=CLASSES),
            "ks_p_value": ks_2samp(infected, others, method="asymp").pvalue,
            "permutation_p_value": permutation_p_value(*_by_outcome(sample, placement), rng),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def _by_outcome(windows: pd.DataFrame, column: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    classes, event = windows[column].to_numpy(np.int64), windows["event"].to_numpy(bool)
    return classes[event], classes[~event]


def _one_per_patient(windows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A random window of each patient: one that precedes their infection, if they have one.

    Averaging instead would give patients with few windows noisier values, so that the two groups
    would differ even when the classes do not.
    """
    shuffled = windows.iloc[rng.permutation(len(windows))]
    return shuffled.sort_values("event", kind="stable").drop_duplicates("patient_id", keep="last")


def permutation_p_value(
    infected: NDArray[np.int64], others: NDArray[np.int64], rng: np.random.Generator
) -> float:
    """How often shuffled outcomes give a chi-square, outcome by class, as large as the real one."""
    _, classes, totals = np.unique(
        np.concatenate([infected, others]), return_inverse=True, return_counts=True
    )
    real = np.bincount(classes[: len(infected)], minlength=len(totals))
    shuffled = rng.multivariate_hypergeometric(totals, len(infected), size=PERMUTATIONS)
    # With both margins fixed, the chi-square rises and falls with this sum.
    statistics = (np.vstack([real, shuffled]) ** 2 / totals).sum(axis=1)
    return float(np.mean(statistics >= statistics[0] - 1e-9))
