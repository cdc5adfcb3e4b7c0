"""Cumulative incidence at a cost per row that does not grow with the number of event times.

Scale each cause's cumulative baseline hazard to end at 1, and join the jumps by straight lines
into a path P. A row whose hazards total h has incidence h[j] * integral of exp(-h @ P) dP[j].
On a short segment of the path the exponential is a power series in h, whose coefficients are
moments of the segment and so are the same for every row.
"""

from functools import reduce
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from scipy.sparse import coo_array

from wardcast_models.survival.stack import Floats

_ORDER = 5
_SEGMENT_HAZARD = 0.1  # with the order, this bounds the relative error at 0.05**6 / 6!, or 2e-11
_CELLS = 2**17


def segments_needed(risk: Floats, jumps: Floats) -> Floats:
    """For each row, a power of two, or 0 where going through the jumps one by one is faster."""
    causes = jumps.shape[1]
    largest = causes * reduce(np.maximum, risk.T * jumps.sum(axis=0)[:, None])
    segments = 2.0 ** np.ceil(np.log2(np.maximum(largest / _SEGMENT_HAZARD, 32)))
    cost = comb(_ORDER + causes, causes) * (4 + segments * causes / 32)
    return np.where(cost < len(jumps), segments, 0)


def series_incidence(risk: Floats, jumps: Floats, segments: int) -> Floats:
    totals = jumps.sum(axis=0)
    middles, moments = _segment_moments(jumps / np.where(totals > 0, totals, 1), segments)
    incidence = np.empty_like(risk)
    size = max(_CELLS // len(moments), 16)
    for start in range(0, len(risk), size):
        hazard = (risk[start : start + size] * totals).T
        series = (moments @ _monomials(-hazard, divided=True)).reshape(len(hazard), segments, -1)
        integral = np.einsum("csr,sr->cr", series, np.exp(-middles @ hazard))
        incidence[start : start + size] = (hazard * integral).T
    return incidence


def _segment_moments(jumps: Floats, segments: int) -> tuple[Floats, Floats]:
    """Each segment's middle, and its moments about it: causes and segments by monomials."""
    corners = np.vstack([np.zeros(jumps.shape[1]), jumps.cumsum(axis=0)])
    progress = corners.sum(axis=1)

    def path(at: Floats) -> Floats:
        return np.array([np.interp(at, progress, cause) for cause in corners.T])

    edges = np.linspace(0, progress[-1], segments + 1)
    middles = (path(edges[1:]) + path(edges[:-1])) / 2
    cuts = np.union1d(progress, edges)
    segment = np.searchsorted(edges, cuts[:-1], "right") - 1
    points = path(cuts)
    starts, rises = points[:, :-1] - middles[:, segment], np.diff(points)
    # Gauss's rule is exact for each monomial on each straight piece.
    nodes, weights = np.polynomial.legendre.leggauss(_ORDER // 2 + 1)
    means = sum(
        weight / 2 * _monomials(starts + (node + 1) / 2 * rises, divided=False)
        for node, weight in zip(nodes, weights, strict=True)
    )
    places = (segment, np.arange(len(segment)))
    return middles.T, np.vstack([coo_array((rise, places)) @ np.transpose(means) for rise in rises])


def _monomials(values: Floats, *, divided: bool) -> Floats:
    """Every product of up to `_ORDER` rows; if `divided`, over its exponents' factorials."""
    products: dict[tuple[int, ...], Floats] = {(): np.ones(values.shape[1])}
    for degree in range(1, _ORDER + 1):
        for factors in combinations_with_replacement(range(len(values)), degree):
            last = values[factors[-1]]
            products[factors] = products[factors[:-1]] * (
                last / factors.count(factors[-1]) if divided else last
            )
    return np.array(list(products.values()))
