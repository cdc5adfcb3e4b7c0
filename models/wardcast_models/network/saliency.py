"""SMOE saliency (Mundhenk et al., 2019), the most salient 8 h, and the clinical class of those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr
from torch import Tensor

from wardcast_models.network.geometry import after_convolution

SALIENT_MINUTES = 8 * 60

# The paper's Table 1, in the order of the class's bits: concept, comparison, limit.
CONDITIONS = (
    ("heart_rate", np.greater_equal, 90.0),  # tachycardia
    ("mean_arterial_pressure", np.less_equal, 80.0),  # hypotension
    ("spo2", np.less_equal, 95.0),  # desaturation
    ("respiratory_rate", np.greater_equal, 24.0),  # hyperventilation
)
CLASSES = 2 ** len(CONDITIONS)


def smoe(convolved: Tensor) -> Tensor:
    """The statistic at each position of one layer, from its output before the ReLU."""
    activations = convolved.float().relu().add_(1e-7)
    mean = activations.mean(dim=1)
    return mean * (mean.log2() - activations.log2_().mean(dim=1))


def combine_layers(layers: Sequence[NDArray[np.float32]], bins: int) -> NDArray[np.floating]:
    """One map from 0 to 1 per window, from each layer's statistic as windows by positions.

    Layers weigh the same. Favouring the deep ones, whose positions read hours each, blurs the map.
    """
    total = np.zeros((len(layers[0]), bins), np.float32)
    for block, statistic in enumerate(layers):
        centre = statistic.mean(axis=1, keepdims=True)
        # The floor keeps the rounding errors of a flat window from being stretched into a map.
        spread = statistic.std(axis=1, keepdims=True) + 1e-4 * np.abs(centre) + 1e-12
        standard = ndtr((statistic - centre) / spread)
        # Each position is drawn at the middle of the bins that it reads.
        grid, final = after_convolution(block), statistic.shape[1] - 1
        at = np.clip((np.arange(bins) - (grid.reach - 1) / 2) / grid.step, 0, final)
        left, share = at.astype(np.int64), (at % 1).astype(np.float32)
        right = np.minimum(left + 1, final)
        total += standard[:, left] * (1 - share) + standard[:, right] * share
    return total / len(layers)


@dataclass(frozen=True)
class Explained:
    """Some rows of a cohort, with their windows' readings and saliency maps, bin by bin.

    `first_bins` counts from ICU entry, and is negative where a window opens before it.
    """

    rows: NDArray[np.int64]
    log_odds: NDArray[np.float64]
    maps: NDArray[np.float64]
    readings: NDArray[np.float32]
    first_bins: NDArray[np.int64]
    bin_minutes: int
    channels: Sequence[str]

    @property
    def _width(self) -> int:
        return round(SALIENT_MINUTES / self.bin_minutes)

    @property
    def _latest_start(self) -> int:
        return self.maps.shape[1] - self._width

    @property
    def _earliest_starts(self) -> NDArray[np.int64]:
        return np.clip(-self.first_bins, 0, self._latest_start)

    @cached_property
    def salient_starts(self) -> NDArray[np.int64]:
        """The bin of each window at which the 8 h with the most saliency begin."""
        running = np.cumsum(np.pad(self.maps, ((0, 0), (1, 0))), axis=1)
        means = (running[:, self._width :] - running[:, : -self._width]) / self._width
        means[np.arange(means.shape[1]) < self._earliest_starts[:, None]] = -np.inf
        # Of intervals that tie to within rounding, the latest.
        best = means >= means.max(axis=1, keepdims=True) - 1e-6
        return self._latest_start - best[:, ::-1].argmax(axis=1)

    def random_starts(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """The control: one of the intervals that could have been the salient one."""
        return rng.integers(self._earliest_starts, self._latest_start, endpoint=True)

    def hours(self, starts: NDArray[np.int64]) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """When these intervals start and end, in hours since ICU entry."""
        first, hours_per_bin = self.first_bins + starts, self.bin_minutes / 60
        return np.maximum(first, 0) * hours_per_bin, (first + self._width) * hours_per_bin

    def classes(self, starts: NDArray[np.int64]) -> NDArray[np.int64]:
        """The class of these intervals. A sign without a reading in one meets no condition."""
        bins = starts[:, None] + np.arange(self._width)
        interval = self.readings[np.arange(len(starts))[:, None], bins].astype(np.float64)
        with np.errstate(invalid="ignore"):
            means = np.nansum(interval, axis=1) / np.isfinite(interval).sum(axis=1)
        classes = np.zeros(len(starts), np.int64)
        for bit, (concept, meets, limit) in enumerate(CONDITIONS):
            if concept in self.channels:
                classes += meets(means[:, self.channels.index(concept)], limit) * 2**bit
        return classes
