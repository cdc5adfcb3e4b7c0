"""Rows sorted once by risk, which give the ROC and precision-recall areas of any resample."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wardcast_models.evaluation.bootstrap import CellSums, Counts, ratio


class Ranking:
    """Each group's rows from the highest risk down, cut into cells that end at a case's risk.

    The order of the controls within a cell changes neither area, so a replicate needs only each
    cell's sums. There are about as many cells as cases, and cases are rare.

    `group` and `patient` are numbered from 0, and `shape` says how many there are of each.
    """

    def __init__(
        self,
        event: NDArray[np.bool_],
        risk: NDArray[np.floating],
        weight: NDArray[np.floating],
        group: NDArray[np.integer],
        patient: NDArray[np.integer],
        shape: tuple[int, int],
    ):
        groups, patients = shape
        order = np.argsort(-risk)
        # Small integers are sorted in linear time.
        order = order[np.argsort(group.astype(np.min_scalar_type(groups))[order], kind="stable")]
        event, risk, weight = event[order], risk[order], weight[order]
        group, patient = group[order], patient[order]

        starts_group = _differs_from_previous(group)
        starts_tie = starts_group | _differs_from_previous(risk)
        tie = np.cumsum(starts_tie) - 1
        ties_with_case = np.bincount(tie[event], minlength=len(tie))[tie] > 0
        starts_cell = starts_group | (starts_tie & np.roll(ties_with_case, 1))
        cell = np.cumsum(starts_cell) - 1
        cell_group = group[starts_cell]
        cells = len(cell_group)

        self._cases, self._controls, self._tied_controls = (
            CellSums(weight * chosen, cell, patient, (cells, patients))
            for chosen in (event, ~event, ~event & ties_with_case)
        )
        self._by_group = csr_array(
            (np.ones(cells), (cell_group, np.arange(cells))), shape=(groups, cells)
        )
        self._later_starts = cell[starts_group][1:]
        self._earlier_groups = group[starts_group][:-1]

    def auroc(self, counts: Counts) -> NDArray[np.float64]:
        """Two arrays of groups by replicates: the AUROC, and the total weight of the rows."""
        cases, controls = self._cases(counts).astype(float), self._controls(counts).astype(float)
        all_cases, all_controls = self._by_group @ cases, self._by_group @ controls
        misranked = self._accumulate(controls, all_controls)
        misranked -= self._tied_controls(counts) / 2
        misranked *= cases
        area = 1 - ratio(self._by_group @ misranked, all_cases * all_controls)
        # Fractional weights can leave a rounding error beyond the bounds.
        return np.stack([area.clip(0, 1), all_cases + all_controls])

    def auprc(self, counts: Counts) -> NDArray[np.float64]:
        """The average precision, as groups by replicates."""
        cases = self._cases(counts).astype(float)
        rows = cases + self._controls(counts)
        all_cases = self._by_group @ cases
        flagged = self._accumulate(rows, self._by_group @ rows)
        found = self._accumulate(cases.copy(), all_cases)
        np.divide(cases * found, flagged, out=cases, where=cases > 0)
        return ratio(self._by_group @ cases, all_cases)

    def _accumulate(self, values: NDArray, group_totals: NDArray) -> NDArray:
        """Overwrite the cells' values with running totals that restart in each group."""
        values[self._later_starts] -= group_totals[self._earlier_groups]
        return np.cumsum(values, axis=0, out=values)


def risk_set_mean(area: NDArray, at_risk: NDArray) -> NDArray[np.float64]:
    """The mean over times (rows) by the size of their risk sets, without the undefined times."""
    return ratio(
        np.nansum(area * at_risk, axis=0, keepdims=True),
        np.sum(at_risk, axis=0, keepdims=True, where=~np.isnan(area)),
    )


def _differs_from_previous(values: NDArray) -> NDArray[np.bool_]:
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs
