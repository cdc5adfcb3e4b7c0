"""Fitted cause-specific hazards: all that prediction needs, and nothing about any one row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from wardcast_models.survival.incidence import cumulative_incidence
from wardcast_models.survival.newton import CauseFit
from wardcast_models.survival.stack import ROUNDING, Floats, Integers


@dataclass(frozen=True)
class Hazards:
    """At landmark k, the hazard of cause j at `times[k][t]` is

    `jumps[k][t, j] * exp((covariates - centres[k]) @ effects[k, :, j])`, under either baseline.
    Methods take `at`, each row's position in `landmarks`.
    """

    causes: Integers
    landmarks: Floats
    centres: Floats
    effects: Floats
    times: list[Floats]
    jumps: list[Floats]

    @classmethod
    def from_fits(cls, fits: Sequence[CauseFit], horizon: float) -> Self:
        stack = fits[0].likelihood.stack
        effects = np.stack([stack.effects(fit.coef) for fit in fits], axis=-1)
        count = len(stack.names)
        # The landmark's own effect, where there is one, goes into its copy of the baseline.
        levels = np.exp(effects[:, count:].sum(axis=1))
        times, jumps = [], []
        for index, landmark in enumerate(stack.landmarks):
            stratum = 0 if stack.single else index
            own_times = [fit.likelihood.strata[stratum].times for fit in fits]
            grid = np.unique(np.concatenate(own_times))
            table = np.zeros((len(grid), len(fits)))
            for column, (fit, own) in enumerate(zip(fits, own_times, strict=True)):
                table[np.searchsorted(grid, own), column] = fit.point.jumps[stratum]
            window = (grid > landmark) & (grid <= window_end(landmark, horizon))
            times.append(grid[window])
            jumps.append(table[window] * levels[index])
        causes = np.array([fit.likelihood.cause for fit in fits])
        return cls(causes, stack.landmarks, stack.centres, effects[:, :count], times, jumps)

    def predictor(self, values: Floats, at: Integers) -> Floats:
        """Rows by causes: the log hazard ratio against the landmark's centre."""
        predictor = np.empty((len(values), len(self.causes)))
        for index, rows in by_landmark(at):
            predictor[rows] = (values[rows] - self.centres[index]) @ self.effects[index]
        return predictor

    def incidence(self, predictor: Floats, at: Integers, ahead: Floats) -> Floats:
        """Rows by times by causes, for ascending times `ahead` of each row's landmark."""
        incidence = np.empty((len(predictor), len(ahead), len(self.causes)))
        for index, rows in by_landmark(at):
            ends = window_end(self.landmarks[index], ahead)
            stops = np.searchsorted(self.times[index], ends, "right")
            incidence[rows] = cumulative_incidence(predictor[rows], self.jumps[index], stops)
        return incidence

    def to_dict(self) -> dict[str, Any]:
        return {
            field.name: [part.tolist() for part in getattr(self, field.name)]
            for field in fields(self)
        }

    @classmethod
    def from_dict(cls, state: Mapping[str, Any]) -> Self:
        return cls(
            causes=np.array(state["causes"]),
            landmarks=np.array(state["landmarks"]),
            centres=np.array(state["centres"]),
            effects=np.array(state["effects"]),
            times=[np.array(times) for times in state["times"]],
            jumps=[np.reshape(jumps, (-1, len(state["causes"]))) for jumps in state["jumps"]],
        )


def window_end(landmark: Floats | float, ahead: Floats | float) -> Floats:
    """The last time that counts as within `ahead` of the landmark."""
    return np.add(landmark, ahead) + ROUNDING * (np.abs(landmark) + ahead)


def by_landmark(at: Integers) -> Iterator[tuple[int, Integers]]:
    """Each landmark's position, with the rows that are at it."""
    for index in np.unique(at).tolist():
        yield index, np.flatnonzero(at == index)
