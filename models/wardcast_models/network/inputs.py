"""From a window's readings to the network's input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wardcast_models.network.spool import Spool

# The ranges to which the paper's authors clip the five monitored signs.
VITAL_SIGNS = {
    "heart_rate": (40.0, 150.0),
    "mean_arterial_pressure": (40.0, 120.0),
    "pulse_pressure": (10.0, 120.0),
    "spo2": (80.0, 100.0),
    "respiratory_rate": (11.0, 33.0),
}
_WINDOWS_FOR_RANGES = 2000


@dataclass(frozen=True)
class InputFormat:
    """The bins and channels that a network reads, and the range that it expects of each."""

    bin_minutes: int
    ranges: dict[str, tuple[float, float]]

    @classmethod
    def fit(cls, spool: Spool, ends: NDArray[np.int64]) -> "InputFormat":
        """A concept that the paper does not have gets the central 98% of its readings."""
        sample = spool.read(np.sort(ends)[:: len(ends) // _WINDOWS_FOR_RANGES + 1])
        ranges = {
            concept: VITAL_SIGNS.get(concept) or _central_range(sample[:, :, channel])
            for channel, concept in enumerate(spool.channels)
        }
        return cls(spool.bin_minutes, ranges)

    @property
    def width(self) -> int:
        return sum(self._missingness().shape)

    def _missingness(self) -> NDArray[np.float32]:
        """The five signs share one channel that marks gaps. Any other concept has its own."""
        is_sign = np.array([concept in VITAL_SIGNS for concept in self.ranges])
        shared = is_sign / max(is_sign.sum(), 1)
        return np.column_stack([shared, np.eye(len(is_sign))[:, ~is_sign]]).astype(np.float32)

    def prepare(self, readings: NDArray[np.float32]) -> NDArray[np.float32]:
        """Scale readings to [-1, 1], carry them forward, and add the channels that mark gaps.

        A gap at a window's start takes the window's first reading, so that nothing older than the
        window is read. A channel without any reading stays in the middle of its range.
        """
        low, high = np.array(list(self.ranges.values()), np.float32).T[:, :, None]
        by_channel = np.ascontiguousarray(readings.transpose(0, 2, 1))
        missing = ~np.isfinite(by_channel)
        scaled = np.clip((2 * by_channel - low - high) / (high - low), -1, 1)
        scaled[missing] = 0
        first = missing.argmin(axis=2)[:, :, None]
        source = np.maximum.accumulate(np.where(missing, first, np.arange(missing.shape[2])), 2)
        filled = np.take_along_axis(scaled, source, axis=2).transpose(0, 2, 1)
        gaps = ~np.isfinite(readings) @ self._missingness()
        return np.concatenate([filled, gaps], axis=2)


def _central_range(readings: NDArray[np.float32]) -> tuple[float, float]:
    known = readings[np.isfinite(readings)]
    low, high = np.quantile(known, [0.01, 0.99]).tolist() if len(known) else (0.0, 0.0)
    return (low, high) if high > low else (low - 1, high + 1)
