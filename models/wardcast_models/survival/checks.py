"""Reading a user's frame into arrays, with errors that name the column and never a value."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_complex_dtype, is_numeric_dtype

from wardcast_models.survival.hazards import window_end
from wardcast_models.survival.stack import Floats, Integers


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    present, asked = Counter(frame.columns), Counter(names)
    for name in names:
        if not present[name]:
            raise ValueError(f"The rows have no column {name!r}. Add it, or correct the name.")
        if present[name] > 1 or asked[name] > 1:
            raise ValueError(f"Column {name!r} is given twice. Keep one.")


def numbers(frame: pd.DataFrame, names: Sequence[str]) -> Floats:
    """Rows by names, all finite."""
    require_columns(frame, names)
    chosen = frame[list(names)]
    for name, dtype in chosen.dtypes.items():
        if len(chosen) and (not is_numeric_dtype(dtype) or is_complex_dtype(dtype)):
            raise ValueError(
                f"Column {name!r} is of type {dtype}, not a number. Convert it: categories to "
                "0/1 columns, dates to the time since admission."
            )
    values = chosen.to_numpy(np.float64)
    if not np.isfinite(values).all():
        faults = np.count_nonzero(~np.isfinite(values), axis=0)
        column = int(np.flatnonzero(faults)[0])
        raise ValueError(
            f"Column {names[column]!r} is missing (NaN) or infinite in {faults[column]} rows. "
            "Impute those values or drop the rows."
        )
    return values


def clusters(frame: pd.DataFrame, name: str) -> Integers:
    require_columns(frame, [name])
    codes = pd.factorize(frame[name])[0]
    if (codes < 0).any():
        raise ValueError(f"Column {name!r} has missing values. Give every row its subject.")
    return codes


def statuses(frame: pd.DataFrame, name: str) -> Integers:
    require_columns(frame, [name])
    status = pd.to_numeric(frame[name], errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if not (np.isfinite(status) & (status >= 0) & (status == np.round(status))).all():
        raise ValueError(
            f"Column {name!r} must be 0 for a censored row and 1, 2, ... for the causes. Recode it."
        )
    if not status.any():
        raise ValueError(f"Column {name!r} has no event, so there is nothing to fit.")
    return status.astype(np.int64)


def follow_up(
    frame: pd.DataFrame, landmark: str, time: str, horizon: float
) -> tuple[Floats, Floats]:
    """Each row's landmark and exit time."""
    if not 0 < horizon < np.inf:
        raise ValueError(f"horizon must be a positive number, not {horizon!r}.")
    start, end = numbers(frame, [landmark, time]).T
    if early := np.count_nonzero(end <= start):
        raise ValueError(
            f"Column {time!r} is not after {landmark!r} in {early} rows. Measure both from the "
            "same origin, and drop rows that are no longer at risk at their landmark."
        )
    if late := np.count_nonzero(end > window_end(start, horizon)):
        raise ValueError(
            f"Column {time!r} is more than the horizon ({horizon:g}) after {landmark!r} in {late} "
            "rows. Censor those rows at the horizon, or correct the horizon."
        )
    return start, end


def landmark_positions(frame: pd.DataFrame, name: str, fitted: Floats) -> Integers:
    landmark = numbers(frame, [name])[:, 0]
    at = np.searchsorted((fitted[1:] + fitted[:-1]) / 2, landmark)
    if unknown := np.count_nonzero(~np.isclose(fitted[at], landmark, rtol=1e-12, atol=1e-12)):
        known = ", ".join(f"{value:g}" for value in fitted)
        raise ValueError(
            f"Column {name!r} has a landmark that the model was not fitted at in {unknown} rows. "
            f"Use one of {known}, or refit."
        )
    return at
