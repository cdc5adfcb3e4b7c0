"""Breslow's partial likelihood of one cause, its derivatives and its score residuals.

Within a landmark every term is a covariate times a constant. So sums over rows are taken on the
plain covariates, and only their results are expanded by the time basis: at degree 2, a ninth of
the arithmetic and a third of the memory that the expanded design would need.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from wardcast_models.survival.stack import Floats, Integers, Stack


@dataclass(frozen=True)
class _Block:
    """One landmark's rows, placed among the event times of their stratum."""

    rows: slice
    basis: Floats
    window: slice  # the event times at which any of the rows is at risk
    survived: Integers  # for each row, at how many of those it is at risk
    leaving: csr_array  # for each of those, the rows that are at risk for the last time


@dataclass(frozen=True)
class _Stratum:
    """Landmarks that share a baseline.

    A row's time basis is the Kronecker product of its stratum's and its block's. Strata of one
    landmark hold it here, so that their risk-set means need not be expanded.
    """

    basis: Floats
    times: Floats
    events: Floats
    blocks: list[_Block]


@dataclass(frozen=True)
class Point:
    """The likelihood at one linear predictor. The lists have an entry for each stratum."""

    loglik: float
    score: Floats
    information: Floats
    second_moment: Floats  # the information's diagonal before risk-set means are taken off
    risk: Floats
    martingale: Floats
    jumps: list[Floats]
    means: list[Floats]


class PartialLikelihood:
    def __init__(self, stack: Stack, cause: int) -> None:
        self.stack, self.cause = stack, cause
        self.event = stack.status == cause
        landmarks, one = range(len(stack.blocks)), np.ones(1)
        if stack.single:
            self.strata = [self._stratum(one, {index: stack.basis[index] for index in landmarks})]
        else:
            self.strata = [self._stratum(stack.basis[index], {index: one}) for index in landmarks]

    def _stratum(self, basis: Floats, members: dict[int, Floats]) -> _Stratum:
        stack = self.stack
        span = slice(stack.blocks[min(members)].start, stack.blocks[max(members)].stop)
        times, events = np.unique(stack.time[span][self.event[span]], return_counts=True)
        blocks = []
        for index, block_basis in members.items():
            rows = stack.blocks[index]
            time = stack.time[rows]
            window = slice(*np.searchsorted(times, [stack.landmarks[index], time[-1]], "right"))
            bounds = np.append(np.searchsorted(time, times[window]), len(time))
            at_risk = np.arange(bounds[0], len(time))
            leaving = csr_array(
                (np.ones(len(at_risk)), at_risk, bounds - bounds[0]),
                shape=(len(bounds) - 1, len(time)),
            )
            survived = np.searchsorted(times[window], time, "right")
            blocks.append(_Block(rows, block_basis, window, survived, leaving))
        return _Stratum(basis, times, events.astype(np.float64), blocks)

    def at(self, predictor: Floats) -> Point:
        stack = self.stack
        size = stack.basis.shape[1] * stack.values.shape[1]
        score, moment, information = np.zeros(size), np.zeros(size), np.zeros((size, size))
        risk, martingale = np.exp(predictor), self.event.astype(np.float64)
        loglik = predictor[self.event].sum()
        jumps: list[Floats] = []
        means: list[Floats] = []
        for stratum in self.strata:
            total, mean = self._risk_sets(stratum, risk)
            jump = stratum.events / total
            loglik -= stratum.events @ np.log(total)
            square = np.zeros((mean.shape[1], mean.shape[1]))
            for block in stratum.blocks:
                values = stack.values[block.rows]
                expected = risk[block.rows] * _running(jump[block.window])[block.survived]
                martingale[block.rows] -= expected
                basis = np.outer(stratum.basis, block.basis)
                score += np.outer(basis, martingale[block.rows] @ values).ravel()
                square += _expand(block.basis, _weighted_square(values, expected))
            moment += np.outer(stratum.basis**2, square.diagonal()).ravel()
            information += _expand(stratum.basis, square - _weighted_square(mean, stratum.events))
            jumps.append(jump)
            means.append(mean)
        cells = stack.cells
        information = information[np.ix_(cells, cells)]
        return Point(
            float(loglik), score[cells], information, moment[cells], risk, martingale, jumps, means
        )

    def _risk_sets(self, stratum: _Stratum, risk: Floats) -> tuple[Floats, Floats]:
        """At each event time, the sum of risks and the risk-weighted mean of the terms."""
        values = self.stack.values
        powers, width = len(stratum.blocks[0].basis), values.shape[1]
        total = np.zeros(len(stratum.times))
        sums = np.zeros((len(stratum.times), powers, width))
        for block in stratum.blocks:
            leaving, block_risk = block.leaving, risk[block.rows]
            leaving.data = block_risk[len(block_risk) - leaving.nnz :]
            total[block.window] += (leaving @ np.ones(len(block_risk)))[::-1].cumsum()[::-1]
            at_risk = (leaving @ values[block.rows])[::-1].cumsum(axis=0)[::-1]
            sums[block.window] += block.basis[:, None] * at_risk[:, None, :]
        return total, sums.reshape(-1, powers * width) / total[:, None]

    def score_covariance(self, point: Point) -> Floats:
        """The middle of the sandwich: the square of score residuals that are summed by cluster."""
        stack, cluster = self.stack, self.stack.cluster
        count, clusters = len(cluster), int(cluster.max()) + 1
        # What a row's residual takes from the risk-set means is one or two lines of a table.
        table, lines = [], 0
        exposure_line, event_line = np.empty(count, np.int64), np.empty(count, np.int64)
        for stratum, jump, mean in zip(self.strata, point.jumps, point.means, strict=True):
            for block in stratum.blocks:
                in_window = mean[block.window]
                table += [_running(in_window * jump[block.window, None]), -in_window]
                exposure_line[block.rows] = lines + block.survived
                event_line[block.rows] = lines + len(in_window) + block.survived
                lines += 2 * len(in_window) + 1
        rows = np.concatenate([np.arange(count), np.flatnonzero(self.event)])
        weight = np.concatenate([point.risk, np.ones(len(rows) - count)])
        places = (cluster[rows], np.concatenate([exposure_line, event_line[self.event]]))
        from_means = np.vstack(table)

        sizes = [block.stop - block.start for block in stack.blocks]
        width = stack.values.shape[1]
        scores = np.empty((clusters, stack.basis.shape[1] * width))
        for power, basis in enumerate(np.repeat(stack.basis.T, sizes, axis=1)):
            part = slice(power * width, (power + 1) * width)
            own = coo_array((basis * point.martingale, (cluster, np.arange(count))))
            lookup = coo_array(
                (weight if stack.single else weight * basis[rows], places), shape=(clusters, lines)
            )
            scores[:, part] = own @ stack.values
            scores[:, part] += lookup @ (from_means[:, part] if stack.single else from_means)
        return (scores.T @ scores)[np.ix_(stack.cells, stack.cells)]


def _running(steps: Floats) -> Floats:
    """The sums of the first 0, 1, 2, ... steps."""
    sums = np.zeros((len(steps) + 1, *steps.shape[1:]))
    np.cumsum(steps, axis=0, out=sums[1:])
    return sums


def _weighted_square(values: Floats, weight: Floats) -> Floats:
    scaled = np.einsum("ij,i->ij", values, np.sqrt(weight))
    return scaled.T @ scaled


def _expand(basis: Floats, square: Floats) -> Floats:
    """The Kronecker product, without the overhead that np.kron has on small matrices."""
    size = len(basis) * len(square)
    return (np.outer(basis, basis)[:, None, :, None] * square[:, None, :]).reshape(size, size)
