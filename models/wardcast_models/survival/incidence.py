"""Cumulative incidence from the jumps of cause-specific baseline hazards."""

import numpy as np

from wardcast_models.survival.incidence_series import segments_needed, series_incidence
from wardcast_models.survival.stack import Floats, Integers

_CELLS = 2**15  # rows by steps worked on at once, which fits the processor's cache
_LARGEST_PREDICTOR = 200.0  # beyond this a risk is 0 or 1 anyway, and products would overflow


def cumulative_incidence(predictor: Floats, jumps: Floats, stops: Integers) -> Floats:
    """Rows by stops by causes: the incidence after the first `stop` jumps, for ascending stops.

    `predictor` is rows by causes, and `jumps` is event times by causes. Survival is the
    exponential of the summed hazards, and each fall in it is shared out in proportion to them.
    """
    risk = np.exp(np.clip(predictor, -_LARGEST_PREDICTOR, _LARGEST_PREDICTOR))
    gained = np.zeros((len(risk), len(stops), risk.shape[1]))
    for index, (start, stop) in enumerate(zip([0, *stops[:-1]], stops, strict=True)):
        if stop > start:
            survival = np.exp(-risk @ jumps[:start].sum(axis=0))
            gained[:, index] = survival[:, None] * _incidence(risk, _merge_runs(jumps[start:stop]))
    return np.clip(gained.cumsum(axis=1), 0, 1)


def _merge_runs(jumps: Floats) -> Floats:
    """Add up successive jumps of one cause alone, which changes no result.

    Most event times are discharges, so this leaves about two steps per event of the rarer causes.
    """
    alone = np.count_nonzero(jumps, axis=1) == 1
    cause = jumps.argmax(axis=1)
    continues = alone[1:] & alone[:-1] & (cause[1:] == cause[:-1])
    return np.add.reduceat(jumps, np.flatnonzero(np.append(True, ~continues)))


def _incidence(risk: Floats, jumps: Floats) -> Floats:
    segments = segments_needed(risk, jumps)
    if not segments.any():
        return _jump_by_jump(risk, jumps)
    incidence = np.empty_like(risk)
    for count in np.unique(segments):
        rows = segments == count
        incidence[rows] = (
            series_incidence(risk[rows], jumps, int(count))
            if count
            else _jump_by_jump(risk[rows], jumps)
        )
    return incidence


def _jump_by_jump(risk: Floats, jumps: Floats) -> Floats:
    log_survival = -np.vstack([np.zeros(jumps.shape[1]), jumps.cumsum(axis=0)])
    incidence = np.empty_like(risk)
    size = max(_CELLS // len(jumps), 16)
    for start in range(0, len(risk), size):
        part = risk[start : start + size].T
        survival = log_survival @ part
        np.exp(survival, out=survival)
        fall = survival[:-1] - survival[1:]
        fall /= jumps @ part
        incidence[start : start + size] = (part * (jumps.T @ fall)).T
    return incidence
