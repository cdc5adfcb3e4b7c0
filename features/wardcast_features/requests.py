"""Reading a caller's patients and times as the warehouse holds them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types

from wardcast_features.errors import FeatureStoreError

_ENDS_IN_OFFSET = r"\d[T ]\d.*(?:Z|[+-]\d\d:?(?:\d\d)?)$"


@dataclass(frozen=True)
class Requests:
    """`moments` has each request with a patient and a time, in order of time: its `position`
    among the caller's rows, its `patient` as an index into `patient_ids`, and its time `at`.
    """

    count: int
    patient_ids: list[str]
    moments: pd.DataFrame


def read_requests(frame: pd.DataFrame, timezone: str) -> Requests:
    for column in ("patient_id", "event_timestamp"):
        if list(frame.columns).count(column) != 1:
            raise FeatureStoreError(
                f"Requests need one column called {column}, and have: "
                f"{', '.join(map(str, frame.columns)) or 'no columns'}."
            )
    patient, patient_ids = pd.factorize(_as_text(frame["patient_id"]))
    times = _wall_clock(frame["event_timestamp"], timezone).to_numpy("datetime64[us]")
    usable = np.flatnonzero((patient >= 0) & ~np.isnat(times))
    order = usable[np.argsort(times[usable].view(np.int64))]
    moments = pd.DataFrame({"position": order, "patient": patient[order], "at": times[order]})
    return Requests(len(frame), list(patient_ids), moments)


def _as_text(identifiers: pd.Series) -> pd.Series:
    # One empty cell makes pandas read whole numbers as floats, and 7.0 is patient 7.
    if types.is_float_dtype(identifiers):
        given = identifiers.dropna()
        if ((given != given.round()) | (given.abs() > 2**53)).any():
            raise FeatureStoreError(
                "patient_id holds fractions, or numbers too long for a float. "
                "Identifiers are text: read the column with dtype=str."
            )
        identifiers = identifiers.astype("Int64")
    return identifiers.astype("string[pyarrow]")


def _wall_clock(times: pd.Series, timezone: str) -> pd.Series:
    """A time without an offset is already the hospital's own."""
    if isinstance(times.dtype, pd.DatetimeTZDtype):
        return times.dt.tz_convert(timezone).dt.tz_localize(None)
    if isinstance(times.dtype, np.dtypes.DateTime64DType):
        return times
    if types.is_numeric_dtype(times) and times.notna().any():
        raise FeatureStoreError(
            "event_timestamp holds numbers. Convert them first: pd.to_datetime(column, unit=...)."
        )
    text = times.astype("string[pyarrow]").str.strip().replace("", None)
    has_offset = text.str.contains(_ENDS_IN_OFFSET, na=False).to_numpy(bool)
    # Read apart, because pandas gives a time without an offset that of the time before it.
    plain = pd.to_datetime(text.mask(has_offset), format="ISO8601", errors="coerce")
    aware = pd.to_datetime(text.where(has_offset), format="ISO8601", errors="coerce", utc=True)
    parsed = plain.mask(has_offset, _wall_clock(aware, timezone).to_numpy())
    unreadable = np.flatnonzero(parsed.isna() & text.notna())
    if len(unreadable):
        raise FeatureStoreError(
            f"event_timestamp is not a time in {len(unreadable)} of the requests, first at "
            f"position {unreadable[0]}. Give datetimes, or ISO text such as 2024-03-01 08:00."
        )
    return parsed
