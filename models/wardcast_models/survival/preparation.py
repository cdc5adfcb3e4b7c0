"""Turning raw covariates into the complete, bounded, scaled columns that a linear model needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wardcast_models.survival.stack import Floats

_TAIL = 0.005  # the share of values clipped at each end
_SKEWED = 1.0
_MISSING = "_missing"


@dataclass(frozen=True)
class Column:
    """How one column of the model is made from the feature `source`.

    `covariate` is what it counts towards in explanations: a missing flag counts to its measurement.
    """

    source: str
    covariate: str
    kind: Literal["missing", "flag", "linear", "log2"]
    lower: float = 0.0
    upper: float = 1.0
    fill: float = 0.0
    # Flags share one scale. Their own spread would all but free the rarest from the penalty.
    scale: float = 0.5

    @property
    def name(self) -> str:
        return self.source + _MISSING if self.kind == "missing" else self.source

    @property
    def term(self) -> str:
        return f"log2({self.name})" if self.kind == "log2" else self.name

    def make(self, raw: Floats) -> Floats:
        known = np.isfinite(raw)
        if self.kind == "missing":
            return ~known / self.scale
        values = np.where(known, np.clip(raw, self.lower, self.upper), self.fill)
        if self.kind == "log2":
            return np.log2(values / self.fill) / self.scale
        return (values - self.fill) / self.scale


def learn_columns(features: pd.DataFrame) -> list[Column]:
    """The columns for these training rows, without constants and copies."""
    columns, seen = [], set()
    for source in features.columns:
        raw = features[source].to_numpy(np.float64)
        for column in _candidates(source, raw, features.columns):
            values = column.make(raw).astype(np.float32)
            if values.min() < values.max() and values.tobytes() not in seen:
                seen.add(values.tobytes())
                columns.append(column)
    return columns


def design(features: pd.DataFrame, columns: Sequence[Column]) -> NDArray[np.float32]:
    absent = sorted({column.source for column in columns} - set(features.columns))
    if absent:
        raise ValueError(
            f"The model was trained with {', '.join(absent)}, which the features no longer have. "
            "Restore them, or set retrain."
        )
    values = np.empty((len(columns), len(features)), np.float32)
    for index, column in enumerate(columns):
        values[index] = column.make(features[column.source].to_numpy(np.float64))
    return np.ascontiguousarray(values.T)


def _candidates(source: str, raw: Floats, given: pd.Index) -> Iterator[Column]:
    measurement = source.removesuffix(_MISSING)
    covariate = measurement if measurement in given else source
    known = np.sort(raw[np.isfinite(raw)])
    if len(known) and known[0] < known[-1]:
        yield _value_column(source, covariate, known)
    if len(known) < len(raw) and source + _MISSING not in given:
        yield Column(source, covariate, "missing")


def _value_column(source: str, covariate: str, ordered: Floats) -> Column:
    tail = int(_TAIL * len(ordered))
    lower, median, upper = ordered[[tail, len(ordered) // 2, -1 - tail]].tolist()
    if ((ordered == 0) | (ordered == 1)).all():
        return Column(source, covariate, "flag", fill=median)
    if lower == upper:
        # Nearly always one value, so clipping would erase it: scaled like a rare flag.
        lower, upper = ordered[[0, -1]].tolist()
        return Column(source, covariate, "linear", lower, upper, median, (upper - lower) / 2)
    clipped = np.clip(ordered, lower, upper)
    column = Column(source, covariate, "linear", lower, upper, median, float(clipped.std()))
    if lower > 0 and (skew := _skew(clipped)) > _SKEWED:
        logged = np.log2(clipped)
        if abs(_skew(logged)) < 0.75 * skew:
            return replace(column, kind="log2", scale=float(logged.std()))
    return column


def _skew(values: Floats) -> float:
    centred = values - values.mean()
    squared = centred * centred
    return float((squared * centred).mean() / squared.mean() ** 1.5)
