"""Which scores raise an alert, and which threshold keeps the alerts within a budget."""

from bisect import bisect_left

import numpy as np
import pandas as pd
from numpy.typing import NDArray


class Timeline:
    """One model's scores, with `stay_id`, `scored_at` and `risk`, in any order.

    A score at or above the threshold raises an alert, unless one was raised in the same stay less
    than `silence_hours` before. So an alert depends on no later score.
    """

    def __init__(self, scores: pd.DataFrame, silence_hours: float):
        stay, _ = pd.factorize(scores["stay_id"])
        seconds = scores["scored_at"].to_numpy("datetime64[s]").astype(np.int64)
        seconds -= seconds.min(initial=0)
        span = int(seconds.max(initial=0)) + 1
        # One clock on which stays follow each other, so that one search serves them all.
        clock = stay * span + seconds
        self._order = np.argsort(clock, kind="stable")
        stay, clock = stay[self._order], clock[self._order]
        silence = max(1, round(min(silence_hours * 3600, span)))
        self._risk = scores["risk"].to_numpy(float)[self._order]
        self._silence_end = np.searchsorted(clock, clock + silence)
        self._stay_bounds = np.append(np.flatnonzero(np.diff(stay, prepend=-1)), len(stay))

    def alerts(self, threshold: float) -> NDArray[np.intp]:
        """The positions of the scores that raise an alert, each stay's in order of time."""
        is_high = self._risk >= threshold
        high, high_before = np.flatnonzero(is_high), np.append(0, np.cumsum(is_high))
        bounds = high_before[self._stay_bounds]
        candidate, end = bounds[:-1], bounds[1:]
        raised = np.zeros(len(high), bool)
        # Each pass finds the next alert of every stay that has one.
        while (remains := candidate < end).any():
            candidate, end = candidate[remains], end[remains]
            raised[candidate] = True
            candidate = high_before[self._silence_end[high[candidate]]]
        return self._order[high[raised]]

    def threshold_for(self, alerts: float) -> float:
        """The lowest of the risks that raises at most so many alerts, else one above them all."""
        risks = np.unique(self._risk)
        # A higher threshold never raises more alerts, even with a silence period.
        place = bisect_left(risks, True, key=lambda risk: len(self.alerts(risk)) <= alerts)
        return float(risks[place] if place < len(risks) else np.nextafter(risks[-1], np.inf))
