"""How far a variable has moved between two periods, and how far it would move by chance."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import chdtri

_BINS = 10
_LARGE_PSI = 0.2
_LARGE_MISSING_CHANGE = 0.1
# About two hundred variables are watched at every refresh.
_FALSE_ALARM_RATE = 0.001
FEWEST_PATIENTS = 20


def drift(
    values: NDArray[np.floating], is_recent: NDArray[np.bool_], patient: NDArray[np.integer]
) -> dict[str, float | bool]:
    """Compare recent rows with the rest, in their values and in how often they are NaN."""
    present = ~np.isnan(values)
    result: dict[str, float | bool] = {"values_drifted": False}
    for name, period in {"reference": ~is_recent, "recent": is_recent}.items():
        result[f"{name}_missing_share"] = 1 - present[period].mean()
        if present[period].any():
            result[f"{name}_mean"] = values[period & present].mean(dtype=float)

    change = abs(result["recent_missing_share"] - result["reference_missing_share"])
    psi, by_chance = stability_index(present.astype(int), is_recent, patient)
    result["missingness_drifted"] = change >= _LARGE_MISSING_CHANGE and psi > by_chance

    values, is_recent, patient = values[present], is_recent[present], patient[present]
    if min(count_patients(is_recent, patient)) >= FEWEST_PATIENTS:
        psi, by_chance = stability_index(_bins(values, values[~is_recent]), is_recent, patient)
        result |= {"psi": psi, "psi_by_chance": by_chance}
        result["values_drifted"] = psi >= _LARGE_PSI and psi > by_chance
    return result


def count_patients(is_recent: NDArray[np.bool_], patient: NDArray[np.integer]) -> tuple[int, int]:
    """The patients of the reference period, and of the recent one."""
    return len(pd.unique(patient[~is_recent])), len(pd.unique(patient[is_recent]))


def stability_index(
    bins: NDArray[np.integer], is_recent: NDArray[np.bool_], patient: NDArray[np.integer]
) -> tuple[float, float]:
    """The population stability index, and the level that chance exceeds once in a thousand.

    Without drift the index is about (1/n + 1/m) times a chi-square. One patient's rows are alike,
    so n and m are Kish's effective numbers of patients, and not the numbers of rows.
    """
    used = np.flatnonzero(np.bincount(bins))
    shares, scale = [], 0.0
    for period in (~is_recent, is_recent):
        rows = np.bincount(patient[period]).astype(float)
        inverse_size = (rows**2).sum() / rows.sum() ** 2
        # Half a patient in every bin keeps an empty one from making the index infinite.
        share = np.bincount(bins[period], minlength=used[-1] + 1)[used] / rows.sum()
        share += inverse_size / 2
        shares.append(share / share.sum())
        scale += inverse_size
    psi = ((shares[1] - shares[0]) * np.log(shares[1] / shares[0])).sum()
    return float(psi), float(scale * chdtri(max(len(used) - 1, 1), _FALSE_ALARM_RATE))


def _bins(values: NDArray[np.floating], reference: NDArray[np.floating]) -> NDArray[np.integer]:
    """The reference's tenths. A value that fills a tenth alone, like a flag's, is its own bin."""
    edges = np.quantile(reference, np.arange(1, _BINS) / _BINS, method="lower")
    tied = edges[1:][edges[1:] == edges[:-1]]
    return np.searchsorted(edges, values) + np.searchsorted(tied, values, side="right")
