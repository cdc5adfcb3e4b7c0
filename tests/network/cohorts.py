"""Small cohorts in which a burst of rhythm, which leaves means alone, precedes each infection."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wardcast_models.cohort import Cohort
from wardcast_models.network.inputs import VITAL_SIGNS

LEVELS = np.array([[80], [85], [50], [97], [18]])


@dataclass(frozen=True)
class ArraySignals:
    arrays: dict
    bin_minutes: int
    channels: tuple = tuple(VITAL_SIGNS)

    def stays(self, stay_ids):
        return ((stay, self.arrays[stay]) for stay in stay_ids if stay in self.arrays)


def make_cohort(stays=90, bin_minutes=60, burst=12, step=8, seed=0):
    """Every third stay is infected, with its burst from 26 to 20 h before the onset."""
    rng = np.random.default_rng(seed)
    rows, arrays = [], {}
    for number in range(stays):
        name, exit_hour = f"s{number}", rng.uniform(70, 100)
        hours = np.arange(1, int(exit_hour + 24) * 60 // bin_minutes) * bin_minutes / 60
        signs = LEVELS + rng.normal(0, 2, (5, 1)) + rng.normal(0, 1, (5, len(hours)))
        outcome = ["infection", "discharge", "death"][number % 3]
        if outcome == "infection":
            inside = np.abs(exit_hour - 23 - hours) < 3
            signs[0] += inside * burst * (-1) ** np.arange(len(hours))
        signs[rng.random(signs.shape) < 0.05] = np.nan
        arrays[name] = signs.astype(np.float32)
        for time in np.arange(48, exit_hour, step):
            reached = outcome if exit_hour <= time + 24 else "none"
            rows.append((name, time, number // 3 % 3, reached, min(exit_hour, time + 24)))
    frame = pd.DataFrame(rows, columns=["stay_id", "time", "fold", "outcome", "exit_time"])
    frame = frame.assign(
        patient_id=frame["stay_id"], event=frame["outcome"] == "infection", weight=1.0
    )
    covariates = pd.DataFrame({"age": rng.normal(60, 10, len(frame))}, dtype=np.float32)
    return Cohort(frame, {"covariates": covariates}, 24, signals=ArraySignals(arrays, bin_minutes))


def with_arrays(cohort, arrays):
    return replace(cohort, signals=replace(cohort.signals, arrays=arrays))
