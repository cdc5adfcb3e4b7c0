"""Random access to a cohort's signals, in memory that does not grow with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.cohort import SignalSource
from wardcast_models.network.geometry import blocks_that_fit, window_bins

_BYTES_IN_MEMORY = 2**25
_BINS_PER_BATCH = 2**18


@dataclass(frozen=True)
class Spool:
    """Stays end to end, with a window of empty bins before each, so that no window reads two.

    An address counts bins from the start of the spool. `entries` has the address of ICU entry for
    each row of the cohort, and `has_signals` whether the row's own window holds any reading.
    """

    file: SpooledTemporaryFile[bytes]
    bin_minutes: int
    channels: tuple[str, ...]
    entries: NDArray[np.int64]
    has_signals: NDArray[np.bool_]

    @property
    def bins(self) -> int:
        return window_bins(self.bin_minutes)

    def ends(self, rows: NDArray[np.int64], hours: NDArray[np.floating]) -> NDArray[np.int64]:
        """The addresses at which the windows up to these hours of these rows' stays end."""
        return self.entries[rows] + bins_by(hours, self.bin_minutes)

    def read(self, ends: NDArray[np.int64]) -> NDArray[np.float32]:
        """Readings as windows by bins by channels, NaN where there are none."""
        windows = np.empty((len(ends), self.bins, len(self.channels)), np.float32)
        offsets = (ends - self.bins) * windows.strides[1]
        for window, offset in zip(windows, offsets.tolist(), strict=True):
            self.file.seek(offset)
            self.file.readinto(window.data)
        return windows

    def batches(self, ends: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
        """Indices into `ends`, a few at a time. Windows that can share a pass are adjacent."""
        order = np.lexsort((ends, ends % 2 ** blocks_that_fit(self.bins)))
        size = _BINS_PER_BATCH // self.bins
        for start in range(0, len(order), size):
            yield order[start : start + size]


def bins_by(hours: NDArray[np.floating], bin_minutes: int) -> NDArray[np.int64]:
    """How many bins have closed by these hours. One that is still open would hold the future."""
    return np.round(hours * 3600).astype(np.int64) // (60 * bin_minutes)


@contextmanager
def spool_signals(
    signals: SignalSource, rows: pd.DataFrame, hours_beyond: float = 0.0
) -> Iterator[Spool]:
    """Stream the rows' stays, up to `hours_beyond` each one's last row, into a spool.

    A large spool is a temporary file that has no name and that only its owner could read.
    """
    bins, channels = window_bins(signals.bin_minutes), tuple(signals.channels)
    hours = rows["time"].to_numpy(float)
    ends = bins_by(hours, signals.bin_minutes)
    furthest = bins_by(hours + hours_beyond, signals.bin_minutes)
    rows_of = rows.groupby("stay_id", sort=False, observed=True).indices
    entries, has_signals = np.zeros(len(rows), np.int64), np.zeros(len(rows), bool)
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
        address = 0
        for stay_id, readings in signals.stays(list(rows_of)):
            own = rows_of[stay_id]
            length = int(furthest[own].max())
            stay = np.full((bins + length, len(channels)), np.nan, np.float32)
            stay[bins : bins + readings.shape[1]] = readings.T[:length]
            file.write(stay.data)
            filled_bins = np.concatenate([[0], np.isfinite(stay).any(axis=1).cumsum()])
            has_signals[own] = filled_bins[ends[own] + bins] > filled_bins[ends[own]]
            entries[own] = address + bins
            address += len(stay)
        yield Spool(file, signals.bin_minutes, channels, entries, has_signals)
