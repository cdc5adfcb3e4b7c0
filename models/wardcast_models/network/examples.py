"""The labelled windows that a network learns from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.network.geometry import WINDOW_MINUTES
from wardcast_models.network.spool import Spool

LABELS = ("forecast", "paper")
CONTROLS_PER_CASE = 8
WINDOW_HOURS = WINDOW_MINUTES / 60
_STOPPING_SHARE = 0.15


@dataclass(frozen=True)
class Examples:
    """Windows that end `hours` into the stay of a cohort's row. `onsets` is infinite without one.

    A window is a case if the onset comes no later than `horizon` after its end.
    """

    spool: Spool
    rows: NDArray[np.int64]
    hours: NDArray[np.float64]
    onsets: NDArray[np.float64]
    horizon: float

    @classmethod
    def of(cls, spool: Spool, rows: pd.DataFrame, horizon: float, labels: str) -> "Examples":
        hours = rows["time"].to_numpy(float)
        usable = spool.has_signals & (rows["outcome"] != "censored").to_numpy()
        onsets = _stay_time(rows, rows["event"])
        if labels == "forecast":
            return cls(spool, np.flatnonzero(usable), hours[usable], onsets[usable], horizon)
        # The paper drops the last day of those who die, and adds the window that holds the onset.
        usable &= hours + WINDOW_HOURS < _stay_time(rows, rows["outcome"] == "death")
        before = np.flatnonzero(usable & (onsets <= hours + WINDOW_HOURS))
        chosen = np.concatenate([np.flatnonzero(usable), before])
        ends = np.concatenate([hours[usable], hours[before] + WINDOW_HOURS])
        return cls(spool, chosen, ends, onsets[chosen], WINDOW_HOURS)

    @staticmethod
    def hours_beyond(labels: str) -> float:
        """How far past a stay's last landmark these labels need its signals."""
        return WINDOW_HOURS if labels == "paper" else 0.0

    @property
    def cases(self) -> NDArray[np.bool_]:
        return self.onsets <= self.hours + self.horizon

    @property
    def ends(self) -> NDArray[np.int64]:
        return self.spool.ends(self.rows, self.hours)

    def _take(self, chosen: NDArray[np.int64]) -> "Examples":
        return replace(
            self, rows=self.rows[chosen], hours=self.hours[chosen], onsets=self.onsets[chosen]
        )

    def from_rows(self, keep: NDArray[np.bool_]) -> "Examples":
        """Those that come from the cohort's rows where `keep` is true."""
        return self._take(np.flatnonzero(keep[self.rows]))

    def undersampled(self, rng: np.random.Generator) -> "Examples":
        """Every case and eight controls for each, in random order."""
        cases, controls = np.flatnonzero(self.cases), np.flatnonzero(~self.cases)
        controls = rng.permutation(controls)[: CONTROLS_PER_CASE * len(cases)]
        return self._take(rng.permutation(np.concatenate([cases, controls])))

    def shifted(self, rng: np.random.Generator) -> "Examples":
        """Each window moved back by up to a third of the horizon, and labelled for that time.

        Cases are few. Without this the dense layer learns where in its window each one has a bump.
        """
        room = np.minimum(self.horizon / 3, self.hours / 2)
        return replace(self, hours=self.hours - room * rng.random(len(room)))


def _stay_time(rows: pd.DataFrame, happens: pd.Series) -> NDArray[np.float64]:
    """For each row, the hour of the exit that `happens` marks in any row of its stay."""
    exits = rows["exit_time"].astype(float).where(happens.astype(bool), np.inf)
    return exits.groupby(rows["stay_id"], observed=True).transform("min").to_numpy()


def stopping_slice(
    rows: pd.DataFrame, among: NDArray[np.bool_], rng: np.random.Generator
) -> NDArray[np.bool_]:
    """Rows of a share of the patients `among` these, with the same share of the infected ones."""
    infected = rows[among].groupby("patient_id", observed=True)["event"].any()
    chosen = [
        rng.permutation(group.index)[: int(np.ceil(_STOPPING_SHARE * len(group)))]
        for _, group in infected.groupby(infected)
    ]
    return among & rows["patient_id"].isin(np.concatenate(chosen)).to_numpy()
