"""Simulated time: whole minutes since 1970, held as floats so that NaN can mean never."""

from datetime import datetime, timedelta

import numpy as np
from numpy.typing import ArrayLike

HOUR = 60
DAY = 24 * HOUR
YEAR = 365.25 * DAY

# The morning's blood tests are still on their way at this hour.
CALENDAR_END = datetime(2025, 6, 30, 8)
END = (CALENDAR_END - datetime(1970, 1, 1)) / timedelta(minutes=1)


def hours_between(rng: np.random.Generator, low: float, high: float, size: int) -> np.ndarray:
    """Uniform durations of `low` to `high` hours, in minutes."""
    return np.round(rng.uniform(low, high, size) * HOUR)


def waiting_time(rng: np.random.Generator, daily_rate: float, size: int) -> np.ndarray:
    """Minutes until a chance event. Unlike a time picked within a stay, it foretells nothing."""
    return np.ceil(rng.exponential(DAY / daily_rate, size))


def sometimes(rng: np.random.Generator, chance: ArrayLike, times: ArrayLike) -> np.ndarray:
    """Each time with the given chance, and otherwise never."""
    return np.where(rng.random(np.shape(times)) < np.asarray(chance), times, np.nan)


def expand(counts: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """One element for each thing counted: its owner's position, and its number from 0 there."""
    sizes = np.asarray(counts).astype(np.int64)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
