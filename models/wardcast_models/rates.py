"""Rates of events over days of exposure."""

import numpy as np
import pyarrow as pa
from scipy.special import gammaincinv

TAIL = 0.025


def with_poisson_rates(counts: pa.Table) -> pa.Table:
    """Add `rate` and Garwood's exact 95% interval to a table of `events`, `days` and `per_days`.

    All three are null where the events are null or there are no days.
    """
    events, days, per_days = (
        counts[name].cast(pa.float64()).to_numpy() for name in ("events", "days", "per_days")
    )
    scale = per_days / np.where(days > 0, days, np.nan)
    expected = {
        "rate": events,
        "lower": np.where(events == 0, 0, gammaincinv(events, TAIL)),
        "upper": gammaincinv(events + 1, 1 - TAIL),
    }
    for name, values in expected.items():
        counts = counts.append_column(name, pa.array(values * scale, from_pandas=True))
    return counts
