"""Binned vital signs, streamed from the warehouse a batch of stays at a time."""

from collections.abc import Iterator, Sequence

import ibis
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wardcast_features.engines import whole_groups

_KEYS = ("patient_id", "icu_stay_id", "bin_index")
# About half a million rows a batch, for stays of a week.
_STAYS_PER_BIN_MINUTE = 50


class WarehouseSignals:
    """Reads `features.icu_signals`, whose bin width is in `features.icu_signals_format`."""

    def __init__(self, signals: ibis.Table, signals_format: ibis.Table) -> None:
        self._signals = signals
        self.bin_minutes = int(signals_format.bin_minutes.max().execute())
        self.channels = tuple(
            name for name in signals.columns if name not in _KEYS and not name.startswith("_")
        )

    def stays(self, stay_ids: Sequence[str]) -> Iterator[tuple[str, NDArray[np.float32]]]:
        """Yield each stay that has signals, as channels by bins, NaN where nothing is known."""
        ordered, size = sorted(set(stay_ids)), _STAYS_PER_BIN_MINUTE * self.bin_minutes
        bins = self._signals.select("icu_stay_id", "bin_index", *self.channels)
        for rows in whole_groups(bins.get_backend(), bins, "icu_stay_id", ordered, size):
            yield from self._split(rows.select(["_number", "bin_index", *self.channels]), ordered)

    def _split(
        self, rows: pa.Table, stay_ids: list[str]
    ) -> Iterator[tuple[str, NDArray[np.float32]]]:
        numbers, bins, *columns = (column.to_numpy() for column in rows.columns)
        values = np.stack(columns)
        order = np.argsort(numbers, kind="stable")
        present, firsts = np.unique(numbers[order], return_index=True)
        for number, own in zip(present, np.split(order, firsts)[1:], strict=True):
            stay = np.full((len(self.channels), bins[own].max() + 1), np.nan, np.float32)
            stay[:, bins[own]] = values[:, own]
            yield stay_ids[number], stay
