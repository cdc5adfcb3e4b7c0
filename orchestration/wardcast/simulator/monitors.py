"""Per-minute bedside monitors, with gaps, artefacts and the pattern that precedes infection."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from wardcast.simulator.clock import DAY, HOUR, expand, hours_between, sometimes, waiting_time
from wardcast.simulator.hospital import Hospital
from wardcast.simulator.vitals import VITALS, Physiology

ROWS_PER_BATCH = 500_000
# Whole periods that start on the half hour leave the mean of every clock hour as it was.
PATTERN_PERIOD = 30
PATTERN_AMPLITUDE = {"heart_rate": 8, "mean_arterial_pressure": -6, "respiratory_rate": 3}
PATTERN_SHARE = 0.8
FALSE_PATTERNS_A_DAY = 0.015
NOISE_CORRELATION = 0.7


def draw_patterns(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    """At most one interval for each ICU stay, indexed by stay.

    It is centred about a day before onset, so the 24 hours that end at any moment of the last day
    before onset hold a part of it.
    """
    size = len(stays)
    infected = stays["onset_at"].notna()
    length = rng.integers(6, 11, size) * HOUR
    warning = stays["onset_at"] - DAY - length / 2 + hours_between(rng, -1, 1, size)
    by_chance = stays["icu_entered_at"] + HOUR + waiting_time(rng, FALSE_PATTERNS_A_DAY, size)
    start = np.where(infected, sometimes(rng, PATTERN_SHARE, warning), by_chance)
    start = start // PATTERN_PERIOD * PATTERN_PERIOD
    patterns = pd.DataFrame(
        {"started_at": start, "stopped_at": start + length, "precedes_infection": infected}
    )
    return patterns[patterns["stopped_at"] <= stays["icu_left_at"]]


def monitor_batches(
    hospital: Hospital, moves: pd.DataFrame, patterns: pd.DataFrame, physiology: Physiology
) -> Iterator[pd.DataFrame]:
    """The minutes of every spell in an ICU bed, one spell after another."""
    spells = moves[moves["is_icu"]]
    minutes_so_far = (spells["left_at"] - spells["entered_at"]).cumsum()
    amplitude = np.array([[PATTERN_AMPLITUDE.get(name, 0)] for name in VITALS.index], np.float32)
    for number, batch in spells.groupby(minutes_so_far // ROWS_PER_BATCH):
        rng = hospital.random("monitors", int(number))
        records = []
        for stay, entered, left in batch[["stay", "entered_at", "left_at"]].to_numpy(int):
            minute = np.arange(entered, left)
            signs = physiology.course(np.array([stay]), minute)
            if stay in patterns.index:
                start, stop = patterns.loc[stay, ["started_at", "stopped_at"]]
                inside = (minute >= start) & (minute < stop)
                angle = 2 * np.pi * (minute[inside] - start) / PATTERN_PERIOD
                signs[:, inside] += amplitude * np.sin(angle)
            records.append((np.full(len(minute), stay), minute, signs))
        yield _record(rng, physiology, *map(np.hstack, zip(*records, strict=True)))


def _record(
    rng: np.random.Generator,
    physiology: Physiology,
    stay: np.ndarray,
    minute: np.ndarray,
    signs: np.ndarray,
) -> pd.DataFrame:
    """What the monitor stores of the true signs."""
    size = len(minute)
    gain = np.array([np.sqrt(1 - NOISE_CORRELATION**2)], np.float32)
    feedback = np.array([1, -NOISE_CORRELATION], np.float32)
    noise = lfilter(gain, feedback, rng.standard_normal(signs.shape, np.float32))
    signs = physiology.displayed(signs + physiology.noise * noise)
    for name, sign in zip(VITALS.index, signs, strict=True):
        # A flushed line or a moving patient reads high; an oximeter can only read low.
        spikes = _runs(rng, size, runs_a_day=1, mean_minutes=1)
        sign[spikes] = (sign[spikes] * (0.7 if name == "spo2" else 2)).round()
        sign[_runs(rng, size, runs_a_day=0.7, mean_minutes=3)] = 0
        sign[_runs(rng, size, runs_a_day=0.7, mean_minutes=30)] = np.nan
    connected = np.ones(size, bool)
    connected[_runs(rng, size, runs_a_day=0.6, mean_minutes=50)] = False
    return pd.DataFrame(
        {"stay": stay[connected], "observed_at": minute[connected]}
        | {name: sign[connected] for name, sign in zip(VITALS.index, signs, strict=True)}
    )


def _runs(rng: np.random.Generator, size: int, runs_a_day: float, mean_minutes: int) -> np.ndarray:
    """The positions covered by runs of minutes that start at random."""
    start = rng.integers(size, size=rng.poisson(runs_a_day * size / DAY))
    run, offset = expand(rng.geometric(1 / mean_minutes, len(start)))
    return np.minimum(start[run] + offset, size - 1)
