"""The stacked landmark rows, sorted and centred once for every cause that is fitted on them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

BASELINES = ("stratified", "single")

ROUNDING = 1e-12
"""Times this close, relative to their size, differ only by floating-point arithmetic."""


def time_basis(landmarks: Floats, degree: int) -> Floats:
    """The powers of u, which runs from 0 at the first landmark to 1 at the last."""
    u = (landmarks - landmarks[0]) / ((landmarks[-1] - landmarks[0]) or 1.0)
    return np.vander(u, degree + 1, increasing=True)


class Stack:
    """Rows in order of landmark and time, with covariates measured from `centres`.

    Effects form a table of powers of u by columns of `values`. A single baseline adds a column of
    ones, whose effects are the landmark's own. `cells` places each term in the flattened table.
    """

    def __init__(
        self,
        values: Floats,
        names: Sequence[str],
        *,
        cluster: Integers,
        landmark: Floats,
        time: Floats,
        status: Integers,
        baseline: str,
        degree: int,
    ) -> None:
        order = np.lexsort((time, landmark))
        self.names = list(names)
        self.single = baseline == "single"
        self.cluster, self.time, self.status = cluster[order], time[order], status[order]
        self.landmarks, starts = np.unique(landmark[order], return_index=True)
        self.blocks = [slice(*ends) for ends in pairwise([*starts.tolist(), len(order)])]
        self.basis = time_basis(self.landmarks, degree)

        count = len(self.names)
        self.values = np.ones((len(order), count + self.single))
        self.centres = np.empty((len(self.blocks), count))
        overall = values.mean(axis=0, dtype=np.float64)
        for index, block in enumerate(self.blocks):
            rows = values[order[block]]
            # A single baseline absorbs only a shift that is the same at every landmark.
            self.centres[index] = overall if self.single else rows.mean(axis=0, dtype=np.float64)
            np.subtract(rows, self.centres[index], out=self.values[block, :count])

        table = np.arange((degree + 1) * self.values.shape[1]).reshape(degree + 1, -1)
        self.cells = np.concatenate([table[:, :count].ravel(), table[1:, count:].ravel()])
        self.powers, self.columns = np.divmod(self.cells, self.values.shape[1])

    @property
    def causes(self) -> list[int]:
        return np.unique(self.status[self.status > 0]).tolist()

    @property
    def terms(self) -> list[str]:
        """Names such as `age`, `age:u` and `age:u2`; the landmark's own are `u` and `u2`."""
        powers = ["", "u", *(f"u{power}" for power in range(2, self.basis.shape[1]))]
        names = [*self.names, ""]
        return [
            ":".join(filter(None, (names[column], powers[power])))
            for power, column in zip(self.powers, self.columns, strict=True)
        ]

    def effects(self, coef: Floats) -> Floats:
        """The effect of each column at each landmark."""
        table = np.zeros((self.basis.shape[1], self.values.shape[1]))
        table.flat[self.cells] = coef
        return self.basis @ table

    def linear_predictor(self, coef: Floats) -> Floats:
        pairs = zip(self.blocks, self.effects(coef), strict=True)
        return np.concatenate([self.values[block] @ effect for block, effect in pairs])

    def ridge(self, penalty: float, time_factor: float) -> Floats:
        """The penalty on each term."""
        ridge = np.where(self.powers > 0, penalty * time_factor, float(penalty))
        # The landmark's own terms are part of the baseline: just enough to keep them finite.
        return np.where(self.columns == len(self.names), min(penalty, 1e-3), ridge)

    def uncentring(self) -> Floats:
        """The matrix that turns coefficients of the centred covariates into those of the given."""
        matrix = np.eye(len(self.cells))
        given = self.columns < len(self.names)
        for term in np.flatnonzero(~given):
            matrix[term, given & (self.powers == self.powers[term])] = -self.centres[0]
        return matrix
