"""Laying a cohort's feature sets side by side, as the matrix that a learner reads."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.cohort import Cohort

_BATCH_ROWS = 20_000


def varying_columns(frame: pd.DataFrame) -> list[str]:
    """The columns in which rows differ, in their value or in having one."""
    present = frame.count()
    varies = (frame.max() > frame.min()) | ((present > 0) & (present < len(frame)))
    return list(frame.columns[varies.to_numpy(bool)])


def feature_matrix(
    cohort: Cohort, columns: Mapping[str, Sequence[str]], rows: slice = slice(None)
) -> NDArray[np.float32]:
    """The named columns of each set. One that the cohort lacks was never measured: it is NaN."""
    return np.hstack(
        [
            cohort.features[name].iloc[rows].reindex(columns=names).to_numpy(np.float32)
            for name, names in columns.items()
        ]
    )


def batches(cohort: Cohort) -> Iterator[slice]:
    """Runs of rows, short enough that scoring never copies a whole cohort's features."""
    for start in range(0, len(cohort), _BATCH_ROWS):
        yield slice(start, start + _BATCH_ROWS)
