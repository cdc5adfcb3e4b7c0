"""One model's scores with their outcomes, split into groups and ready to be resampled."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wardcast_models.evaluation.bootstrap import Bootstrap, CellSums, Draws
from wardcast_models.evaluation.ranking import Ranking


@dataclass(frozen=True)
class Sample:
    """`patient` numbers each row's patient as `bootstrap` does; `group` indexes `labels`."""

    bootstrap: Bootstrap
    patient: NDArray[np.integer]
    event: NDArray[np.bool_]
    risk: NDArray[np.float64]
    weight: NDArray[np.float64]
    group: NDArray[np.integer]
    labels: NDArray

    @classmethod
    def of(cls, rows: pd.DataFrame, bootstrap: Bootstrap) -> Self:
        """The columns `patient`, `event` and `risk`, unweighted and as a single group."""
        risk = rows["risk"].to_numpy(float)
        if not ((risk >= 0) & (risk <= 1)).all():
            raise ValueError("Each risk must be from 0 to 1. Calibrate the scores first.")
        return cls(
            bootstrap,
            rows["patient"].to_numpy(np.int32),
            rows["event"].to_numpy(bool),
            risk,
            weight=np.ones(len(rows)),
            group=np.zeros(len(rows), np.int32),
            labels=np.array(["all"]),
        )

    def by(self, values: ArrayLike) -> Self:
        """The same rows, with a group for each distinct value."""
        group, labels = pd.factorize(values, sort=True)
        return replace(self, group=group.astype(np.int32), labels=np.asarray(labels))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.labels), self.bootstrap.patients

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.event, self.risk, self.weight, self.group, self.patient, self.shape)

    def totals(self, *values: NDArray) -> Draws:
        """For each of the values, its sum in each group and replicate."""
        sums = [CellSums(value, self.group, self.patient, self.shape) for value in values]
        return self.bootstrap.draws(lambda counts: np.stack([total(counts) for total in sums]))

    def sizes(self) -> dict[str, NDArray[np.int64]]:
        """The number of rows, events and patients in each group."""
        groups = len(self.labels)
        memberships = pd.unique(self.patient.astype(np.int64) * groups + self.group)
        return {
            "row_count": np.bincount(self.group, minlength=groups),
            "event_count": np.bincount(self.group[self.event], minlength=groups),
            "patient_count": np.bincount(memberships % groups, minlength=groups),
        }
