"""The settings of a simulated hospital."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal

import numpy as np

from wardcast.errors import WardcastError


@dataclass(frozen=True)
class Hospital:
    """What to simulate. Equal settings give equal files."""

    admissions: int = 3000
    seed: int = 0
    icu_share: float = 0.3
    """The share of admissions that have an ICU stay."""
    census: int = 100
    """About how many patients are in hospital at once, which sets the calendar's length."""
    readings_per_day: float = 60
    """About how many rows of `observations` a patient-day has."""
    monitors: bool = True
    """Write per-minute `monitor_vitals` for ICU stays."""
    vital_pattern: bool = True
    """Put an oscillation in the monitors' signals before most ICU infections."""
    adjudicated: bool = False
    """Write the true ICU onsets as `infection_onsets`."""
    cdi_rate_ratio: float = 1
    """Multiplies every C. difficile hazard, so that a small hospital has enough cases."""
    file_format: Literal["parquet", "csv"] = "parquet"

    def __post_init__(self) -> None:
        for name, lowest in {"admissions": 1, "seed": 0, "census": 1}.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < lowest:
                raise WardcastError(f"{name} must be a whole number from {lowest}, not {value!r}")
        ranges = {"icu_share": (0, 1), "readings_per_day": (10, 1000), "cdi_rate_ratio": (0, 100)}
        for name, (lowest, highest) in ranges.items():
            value = getattr(self, name)
            if not lowest <= value <= highest:
                raise WardcastError(f"{name} must be from {lowest} to {highest}, not {value!r}")
        if self.file_format not in ("parquet", "csv"):
            raise WardcastError(f"file_format must be 'parquet' or 'csv', not {self.file_format!r}")

    def random(self, purpose: str, number: int = 0) -> np.random.Generator:
        """A stream for one purpose, so that a change to one part leaves the others' draws alone."""
        return np.random.default_rng([self.seed, number, *purpose.encode()])
