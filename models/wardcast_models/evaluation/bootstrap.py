"""Resampling patients, with every replicate of a sum computed as one sparse matrix product."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

Draws = NDArray[np.float64]
"""Values of a statistic. Along the last axis: the estimate, then each bootstrap replicate."""

Counts = NDArray[np.floating]
"""How often each patient (row) is in each replicate (column)."""

_BLOCK = 50
_TAIL = 0.025


class CellSums:
    """Sums a value over the rows of each cell, counting a row as often as its patient was drawn."""

    def __init__(self, value: NDArray, cell: NDArray, patient: NDArray, shape: tuple[int, int]):
        used = np.flatnonzero(value)
        exact = csc_array((value[used].astype(float), (cell[used], patient[used])), shape=shape)
        self._by_precision = {"float64": exact, "float32": exact.astype(np.float32)}

    def __call__(self, counts: Counts) -> NDArray[np.floating]:
        return self._by_precision[counts.dtype.name] @ counts


class Bootstrap:
    """Seeded draws of patients, numbered from 0, with replacement: a byte per patient and draw.

    Statistics that share one instance see the same draws, so their differences are paired.
    """

    def __init__(self, patients: int, replicates: int = 1000, seed: int = 0):
        random = np.random.default_rng(seed)
        self.patients = patients
        self._blocks = []
        for start in range(0, replicates, _BLOCK):
            block = np.empty((min(_BLOCK, replicates - start), patients), np.uint8)
            for replicate in block:
                drawn = random.integers(patients, size=patients)
                replicate[:] = np.bincount(drawn, minlength=patients)
            self._blocks.append(block.T.copy())

    def draws(self, statistic: Callable[[Counts], NDArray]) -> Draws:
        """Apply a statistic to the data as it is, then to the replicates, a block at a time."""
        # Single precision halves the work, and still counts exactly up to 16 million rows.
        replicates = [statistic(block.astype(np.float32)) for block in self._blocks]
        return np.concatenate([statistic(np.ones((self.patients, 1))), *replicates], axis=-1)


def ratio(numerator: NDArray, denominator: NDArray) -> Draws:
    """The quotient, which is undefined unless the denominator is positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def interval(draws: Draws) -> tuple[NDArray, NDArray, NDArray]:
    """The estimate and the 95% percentile interval of each row.

    There is no interval where more replicates are undefined than one tail holds, as with fewer
    than four infected patients, or where it would have no width, as for a rate without events.
    """
    ordered = np.sort(draws[:, 1:], axis=1)
    defined = np.count_nonzero(~np.isnan(ordered), axis=1)
    rank = np.floor(_TAIL * defined).astype(int)
    rows = np.arange(len(draws))
    lower, upper = ordered[rows, rank], ordered[rows, defined - 1 - rank]
    sound = (defined >= (1 - _TAIL) * ordered.shape[1]) & (lower < upper) & ~np.isnan(draws[:, 0])
    return draws[:, 0], np.where(sound, lower, np.nan), np.where(sound, upper, np.nan)


def summarise(metrics: Mapping[str, Draws], **columns: object) -> pd.DataFrame:
    """A row for each metric and group. Each of `columns` is a constant or has a value per group."""
    estimate, lower, upper = interval(np.concatenate(list(metrics.values())))
    groups = len(estimate) // len(metrics)
    return pd.DataFrame(
        {
            **{
                name: value if np.isscalar(value) else np.tile(np.asarray(value), len(metrics))
                for name, value in columns.items()
            },
            "metric": np.repeat(list(metrics), groups),
            "estimate": estimate,
            "lower": lower,
            "upper": upper,
        }
    )
