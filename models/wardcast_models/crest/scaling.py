"""Filling and scaling features with what the training rows alone show."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

# Keeps one extreme result, or one rare flag, from deciding a patient's score alone.
_MOST_DEVIATIONS = 5


def medians(x: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each column's median, or 0 where it has no value. Several times as fast as `nanmedian`."""
    ordered = np.sort(np.ascontiguousarray(x.T), axis=1)
    present = np.count_nonzero(~np.isnan(ordered), axis=1)
    column = np.arange(len(ordered))
    return np.nan_to_num((ordered[column, (present - 1) // 2] + ordered[column, present // 2]) / 2)


def filled(x: NDArray[np.float32], fill: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.where(np.isnan(x), fill, x).astype(np.float64)


def spreads(x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Standard deviations, with 1 for a constant column."""
    return np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0)


@dataclass(frozen=True)
class Scaler:
    """Picks columns and rescales them, so that the typical training row is all zeros."""

    columns: NDArray[np.int64]
    fill: NDArray[np.float32]
    centre: NDArray[np.float64]
    spread: NDArray[np.float64]

    @classmethod
    def fit(
        cls, x: NDArray[np.float32], columns: NDArray[np.int64], weight: NDArray[np.float64]
    ) -> Self:
        fill = medians(x[:, columns])
        whole = filled(x[:, columns], fill)
        return cls(columns, fill, np.average(whole, axis=0, weights=weight), spreads(whole))

    def transform(self, x: NDArray[np.float32]) -> NDArray[np.float64]:
        z = (filled(x[:, self.columns], self.fill) - self.centre) / self.spread
        return z.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=z)
