"""Weights that let the rows with a known outcome stand in for the censored ones."""

import numpy as np
from lifelines import KaplanMeierFitter
from numpy.typing import NDArray


def censoring_weights(
    time: NDArray, exit_time: NDArray[np.floating], censored: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """One over the chance of staying uncensored until just before the exit; 0 for censored rows.

    The chance is the reverse Kaplan-Meier estimate among the rows of the same `time`. A row that
    reaches its horizon without an event is not censored.
    """
    weight = np.ones(len(time))
    for moment in np.unique(time[censored]):
        rows = np.flatnonzero(time == moment)
        # Only the order matters: censorings get the odd places, and an exit tied with one is first.
        moments = np.unique(exit_time[rows][censored[rows]])
        place = 2 * np.searchsorted(moments, exit_time[rows]) + censored[rows]
        places, index, size = np.unique(place, return_inverse=True, return_counts=True)
        curve = KaplanMeierFitter().fit(places, places % 2, timeline=places, weights=size)
        uncensored = curve.survival_function_.to_numpy()[index, 0]
        weight[rows] = np.divide(1, uncensored, out=np.zeros(len(rows)), where=~censored[rows])
    return weight
