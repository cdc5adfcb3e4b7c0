"""The `observations` table, made one slice of the calendar at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, END, expand
from wardcast.simulator.hospital import Hospital
from wardcast.simulator.labs import MEASURES
from wardcast.simulator.vitals import VITALS, Physiology

ROWS_PER_SLICE = 500_000
ICU_ROUNDS_PER_WARD_ROUND = 6
CHARTED_SHARE = 0.94

UNITS = {
    "heart_rate": "bpm",
    "mean_arterial_pressure": "mmHg",
    "pulse_pressure": "mmHg",
    "spo2": "%",
    "respiratory_rate": "/min",
    "fio2": "%",
} | {concept: measure.unit for concept, measure in MEASURES.items()}
# Unit, factor and offset. One admission in five is charted in these.
OTHER_UNITS = {
    "temperature": ("degF", 1.8, 32),
    "creatinine": ("umol/L", 88.4, 0),
    "fio2": ("fraction", 0.01, 0),
}
CONCEPT = pd.CategoricalDtype(list(UNITS))
UNIT = pd.CategoricalDtype(sorted({*UNITS.values(), *(unit for unit, *_ in OTHER_UNITS.values())}))


def observation_slices(
    hospital: Hospital,
    stays: pd.DataFrame,
    moves: pd.DataFrame,
    labs: dict[str, pd.DataFrame],
    physiology: Physiology,
) -> Iterator[pd.DataFrame]:
    """Laboratory results and charted vital signs, in order of `observed_at`."""
    rng = hospital.random("observations")
    lab_rows = pd.concat(_label(concept, rows) for concept, rows in labs.items())
    lab_rows = lab_rows.sort_values("observed_at", kind="stable", ignore_index=True)
    days = (moves["left_at"] - moves["entered_at"]) / DAY
    total_rows = hospital.readings_per_day * days.sum()
    pace = np.where(moves["is_icu"], ICU_ROUNDS_PER_WARD_ROUND, 1)
    rows_per_round = CHARTED_SHARE * (len(VITALS) + 0.4 * moves["is_icu"])
    ward_rounds_a_day = max(total_rows - len(lab_rows), 1) / (days * pace * rows_per_round).sum()
    interval = DAY / (ward_rounds_a_day * pace) * rng.uniform(0.85, 1.15, len(moves))
    moves = moves.assign(interval=np.maximum(interval, 1))

    slices = int(total_rows // ROWS_PER_SLICE) + 1
    edges = np.linspace(stays["admitted_at"].min() - DAY, END + 1, slices + 1).round()
    for start, stop in pairwise(edges):
        first, last = np.searchsorted(lab_rows["observed_at"], [start, stop])
        charted = _chart(rng, stays, physiology, *_rounds(moves, start, stop))
        rows = pd.concat([lab_rows[first:last], *charted], ignore_index=True)
        yield rows.sort_values("observed_at", kind="stable")


def _rounds(moves: pd.DataFrame, start: float, stop: float) -> tuple[np.ndarray, np.ndarray]:
    """The stay and minute of every round of vital signs from `start` to just before `stop`."""
    moves = moves[(moves["entered_at"] < stop) & (moves["left_at"] > start)]
    entered, left, interval = moves[["entered_at", "left_at", "interval"]].to_numpy().T
    first_round = entered + interval / 2
    first = np.ceil((np.maximum(start, entered) - first_round) / interval)
    last = np.ceil((np.minimum(stop, left) - first_round) / interval)
    move, number = expand(last - first)
    minute = np.floor(first_round[move] + (first[move] + number) * interval[move])
    return moves["stay"].to_numpy()[move], minute


def _chart(
    rng: np.random.Generator,
    stays: pd.DataFrame,
    physiology: Physiology,
    stay: np.ndarray,
    minute: np.ndarray,
) -> Iterator[pd.DataFrame]:
    size = len(stay)
    noise = physiology.noise * rng.standard_normal((len(VITALS), size), np.float32)
    signs = physiology.displayed(physiology.course(stay, minute) + noise)
    values = dict(zip(VITALS.index, signs.astype(float), strict=True))
    entered, extubated = stays[["icu_entered_at", "extubated_at"]].to_numpy()[stay].T
    oxygen = np.clip(40 + 5 * (96 - values["spo2"]), 25, 100)
    values["fio2"] = np.where((minute >= entered) & (minute < extubated), oxygen, np.nan)
    rounds = pd.DataFrame(
        {"stay": stay, "observed_at": minute, "available_at": minute + rng.integers(0, 20, size)}
    )
    for concept, value in values.items():
        charted = (rng.random(size) < CHARTED_SHARE) & ~np.isnan(value)
        yield _label(concept, rounds[charted].assign(value=value[charted]))


def _label(concept: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Adds concept and unit, and converts the readings of admissions that use another unit."""
    value = rows["value"].to_numpy()
    unit = np.full(len(rows), UNIT.categories.get_loc(UNITS[concept]))
    if concept in OTHER_UNITS:
        other_unit, factor, offset = OTHER_UNITS[concept]
        converted = rows["stay"].to_numpy() % 5 == 0
        value = np.where(converted, (value * factor + offset).round(2), value)
        unit[converted] = UNIT.categories.get_loc(other_unit)
    codes = np.full(len(rows), CONCEPT.categories.get_loc(concept))
    return rows.assign(
        concept=pd.Categorical.from_codes(codes, dtype=CONCEPT),
        value=value,
        unit=pd.Categorical.from_codes(unit, dtype=UNIT),
    )
