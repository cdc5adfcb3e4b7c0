"""Blood tests and temperatures: the few readings a day on which hazards may depend."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, HOUR, expand, hours_between
from wardcast.simulator.icu import ROUND_HOURS, illness


class Measure(NamedTuple):
    """A log-normal reading. Spreads are standard deviations of its logarithm."""

    unit: str
    median: float
    decimals: int
    chance: float
    between_stays: float
    daily_drift: float
    noise: float
    when_infected: float


MEASURES = {
    "wbc": Measure("10^9/L", 8.5, 1, 0.85, 0.28, 0.055, 0.1, 0.45),
    "albumin": Measure("g/dL", 3.4, 1, 0.55, 0.12, 0.02, 0.03, -0.08),
    "platelets": Measure("10^9/L", 225, 0, 0.85, 0.33, 0.035, 0.06, -0.2),
    "lactate": Measure("mmol/L", 1.4, 1, 0.15, 0.35, 0.05, 0.2, 0.5),
    "creatinine": Measure("mg/dL", 1.0, 2, 0.8, 0.35, 0.03, 0.05, 0.2),
    "crp": Measure("mg/L", 30, 0, 0.35, 0.7, 0.07, 0.1, 1.0),
    "temperature": Measure("degC", 36.9, 1, 0.95, 0.007, 0.0025, 0.006, 0.04),
}
ICU_TESTS = ("crp", "creatinine")
TEMPERATURES_A_DAY = 3
# The drift levels off, so that a stay of months does not leave the plausible range.
DRIFT_MEMORY_DAYS = 10


def draw_labs(
    rng: np.random.Generator, stays: pd.DataFrame, icu_days: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Each concept's readings in the dictionary's unit: stay, observed_at, available_at, value."""
    blood_draws = _blood_draws(rng, stays)
    labs = {
        concept: _measure(
            rng,
            stays,
            _temperature_rounds(rng, stays) if concept == "temperature" else blood_draws,
            measure,
        )
        for concept, measure in MEASURES.items()
    }
    # In the ICU these two come from the stay's own process, in time for the day that they govern.
    day_start = icu_days["stay"].map(stays["icu_entered_at"]) + icu_days["icu_day"] * DAY
    icu_draws = icu_days[["stay"]].assign(
        observed_at=day_start - hours_between(rng, 2, ROUND_HOURS, len(icu_days)),
        available_at=day_start - hours_between(rng, 0, 1.5, len(icu_days)),
    )
    for concept in ICU_TESTS:
        rows = labs[concept]
        entered, left = (rows["stay"].map(stays[end]) for end in ("icu_entered_at", "icu_left_at"))
        in_icu = (rows["available_at"] > entered - ROUND_HOURS * HOUR) & (
            rows["observed_at"] < left
        )
        labs[concept] = pd.concat(
            [rows[~in_icu], icu_draws.assign(value=icu_days[concept])], ignore_index=True
        )
    return labs


def _blood_draws(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    """One on arrival, which for emergencies is before admission, and one each morning."""
    stay, day = expand(stays["discharged_at"] // DAY - stays["admitted_at"] // DAY + 1)
    size = len(stay)
    admitted = stays["admitted_at"].to_numpy()[stay]
    before = np.where(stays["emergency"], -1, 1)[stay]
    observed = np.where(
        day == 0,
        admitted + before * hours_between(rng, 0.5, 4, size),
        (admitted // DAY + day) * DAY + hours_between(rng, 4.5, 7.5, size),
    )
    delay = np.ceil(rng.lognormal(np.log(90), 0.5, size))
    delay += (rng.random(size) < 0.04) * hours_between(rng, 6, 30, size)
    return _before_discharge(stays, stay, observed, delay)


def _temperature_rounds(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    interval = DAY // TEMPERATURES_A_DAY
    stay, number = expand((stays["discharged_at"] - stays["admitted_at"]) // interval + 1)
    due = stays["admitted_at"].to_numpy()[stay] + number * interval
    observed = due + hours_between(rng, 0.1, 2, len(stay))
    return _before_discharge(stays, stay, observed, rng.integers(0, 30, len(stay)))


def _before_discharge(
    stays: pd.DataFrame, stay: np.ndarray, observed: np.ndarray, delay: np.ndarray
) -> pd.DataFrame:
    rows = pd.DataFrame({"stay": stay, "observed_at": observed, "available_at": observed + delay})
    return rows[observed < stays["discharged_at"].to_numpy()[stay]]


def _measure(
    rng: np.random.Generator, stays: pd.DataFrame, draws: pd.DataFrame, measure: Measure
) -> pd.DataFrame:
    rows = draws[rng.random(len(draws)) < measure.chance]
    stay, observed = rows["stay"].to_numpy(), rows["observed_at"].to_numpy()
    days_in = (observed - stays["admitted_at"].to_numpy()[stay]) / DAY
    level, slope = np.clip(rng.standard_normal((2, len(stays))), -2.5, 2.5)
    drifted_days = DRIFT_MEMORY_DAYS * -np.expm1(-days_in / DRIFT_MEMORY_DAYS)
    log_ratio = (
        measure.between_stays * level[stay]
        + measure.daily_drift * slope[stay] * drifted_days
        + measure.noise * rng.standard_normal(len(rows))
        + measure.when_infected * illness((observed - stays["onset_at"].to_numpy()[stay]) / DAY)
    )
    value = measure.median * np.exp(np.clip(log_ratio, -2.5, 2.5))
    return rows.assign(value=value.round(measure.decimals))
