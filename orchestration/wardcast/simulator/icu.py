"""ICU stays: competing hazards of infection, death and discharge, constant within an ICU day."""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, END, HOUR, hours_between

# Per year of age, per mg/L of CRP and per mg/dL of creatinine.
ICU_LOG_HAZARD_RATIOS = {
    "infection": {"age": 0.01, "male": 0.3, "ventilator": 0.8, "crp": 0.005, "creatinine": 0.0},
    "death": {"age": 0.03, "male": 0.0, "ventilator": 0.7, "crp": 0.002, "creatinine": 0.35},
    "discharge": {"age": -0.008, "male": 0.0, "ventilator": -1, "crp": -0.003, "creatinine": -0.2},
}
REFERENCE_PATIENT = {"age": 62, "male": 0, "ventilator": 0, "crp": 90, "creatinine": 1.2}
REFERENCE_DAILY_HAZARD = {"infection": 0.02, "death": 0.01, "discharge": 0.36}
HAZARD_RATIO_AFTER_INFECTION = {"death": 1.5, "discharge": 0.7}

LONGEST_STAY_DAYS = 60
SHORTEST_STAY = 6 * HOUR
ACQUIRED_AFTER = 48 * HOUR
# Each ICU day's blood tests, and extubation, come at most this long before the day starts.
ROUND_HOURS = 4
LANDMARK_HOURS = range(48, 241, 8)


def draw_icu_stays(
    rng: np.random.Generator, people: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One stay for each row of `people`, in minutes from ICU entry, and the state on each day."""
    size = len(people)
    day_start = np.arange(LONGEST_STAY_DAYS) * DAY
    ventilator_days = rng.geometric(0.1, size) * (rng.random(size) < 0.55)
    state = {
        "age": people["age"].to_numpy()[:, None],
        "male": people["male"].to_numpy()[:, None],
        "ventilator": day_start < ventilator_days[:, None] * DAY,
        "crp": np.clip(75 * np.exp(0.65 * _slow_walk(rng, size)), 2, 350).round(),
        "creatinine": np.clip(1.1 * np.exp(0.45 * _slow_walk(rng, size)), 0.3, 6).round(2),
    }
    hazard = {cause: _daily_hazard(cause, state) for cause in ICU_LOG_HAZARD_RATIOS}
    exit_at, died = _draw_exit(rng, hazard, np.full(size, SHORTEST_STAY))
    onset = _first_event(rng, hazard["infection"], np.full(size, ACQUIRED_AFTER))
    infected = onset < exit_at
    onset[~infected] = np.nan
    treated, cultured = _draw_response(rng, onset)

    days_ill = (day_start - ROUND_HOURS * HOUR - onset[:, None]) / DAY
    state["crp"] = state["crp"] + (110 * illness(days_ill)).round()
    on_record = np.maximum(treated, cultured)
    for cause, ratio in HAZARD_RATIO_AFTER_INFECTION.items():
        hazard[cause] = _daily_hazard(cause, state)
        hazard[cause][day_start > on_record[:, None]] *= ratio
    # An infected patient stays until the infection is on record.
    exit_at[infected], died[infected] = _draw_exit(
        rng,
        {cause: rates[infected] for cause, rates in hazard.items()},
        on_record[infected] + HOUR,
    )

    extubated = ventilator_days * DAY - hours_between(rng, 0, ROUND_HOURS, size)
    stays = pd.DataFrame(
        {
            "icu_left_at": exit_at,
            "died_in_icu": died,
            "extubated_at": np.where(ventilator_days > 0, np.minimum(extubated, exit_at), np.nan),
            "onset_at": onset,
            "treated_at": treated,
            "cultured_at": cultured,
        },
        index=people.index,
    )
    row, day = np.nonzero(day_start < exit_at[:, None])
    days = pd.DataFrame(
        {"stay": people.index[row], "icu_day": day}
        | {name: state[name][row, day] for name in ("crp", "creatinine")}
        | {cause: rates[row, day] for cause, rates in hazard.items()}
    )
    return stays, days


def illness(days_since_onset: np.ndarray) -> np.ndarray:
    """How strongly an infection shows: nothing up to its onset, 1 a day later, then fading."""
    days = np.where(days_since_onset > 0, days_since_onset, 0)
    return days * np.exp(1 - days)


def true_icu_risk(stays: pd.DataFrame, icu_days: pd.DataFrame) -> pd.DataFrame:
    """The 24-hour incidence of infection at each landmark, from the hazards of that moment."""
    landmarks = pd.DataFrame({"landmark_hour": LANDMARK_HOURS})
    landmarks["icu_day"] = landmarks["landmark_hour"] // 24
    rows = icu_days.merge(landmarks).join(stays, on="stay")
    rows["landmark_at"] = rows["icu_entered_at"] + rows["landmark_hour"] * HOUR
    at_risk = rows["landmark_at"] < rows[["onset_at", "icu_left_at"]].min(axis=1)
    rows = rows[at_risk & rows["adult"] & (rows["landmark_at"] <= END)]
    total = rows["infection"] + rows["death"] + rows["discharge"]
    return rows[["stay", "landmark_hour", "landmark_at"]].assign(
        risk=rows["infection"] / total * -np.expm1(-total),
        event=rows["onset_at"] <= rows["landmark_at"] + DAY,
    )


def _slow_walk(rng: np.random.Generator, size: int) -> np.ndarray:
    """Standard normal values that change so little in a day that a landmark's stay nearly true."""
    correlation = 0.96
    walk = rng.standard_normal((size, LONGEST_STAY_DAYS))
    for day in range(1, LONGEST_STAY_DAYS):
        walk[:, day] = correlation * walk[:, day - 1] + np.sqrt(1 - correlation**2) * walk[:, day]
    return walk


def _daily_hazard(cause: str, state: dict[str, np.ndarray]) -> np.ndarray:
    log_ratio = sum(
        effect * (state[name] - REFERENCE_PATIENT[name])
        for name, effect in ICU_LOG_HAZARD_RATIOS[cause].items()
    )
    return REFERENCE_DAILY_HAZARD[cause] * np.exp(log_ratio)


def _first_event(rng: np.random.Generator, hazard: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The minute, later than `after`, of each row's first event; infinite where there is none."""
    days_at_risk = np.clip(np.arange(1, LONGEST_STAY_DAYS + 1) - after[:, None] / DAY, 0, 1)
    surplus = np.cumsum(hazard * days_at_risk, axis=1) - rng.exponential(size=(len(hazard), 1))
    row, day = np.arange(len(hazard)), np.argmax(surplus > 0, axis=1)
    minute = np.floor((day + 1 - surplus[row, day] / hazard[row, day]) * DAY) + 1
    return np.where(surplus[:, -1] > 0, minute, np.inf)


def _draw_exit(
    rng: np.random.Generator, hazard: dict[str, np.ndarray], after: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    death = _first_event(rng, hazard["death"], after)
    discharge = _first_event(rng, hazard["discharge"], after)
    discharge = np.minimum(discharge, np.maximum(after, LONGEST_STAY_DAYS * DAY))
    return np.minimum(death, discharge), death < discharge


def _draw_response(rng: np.random.Generator, onset: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """When treatment starts and when blood would be cultured. The first of the two is the onset."""
    size = len(onset)
    culture_first = rng.random(size) < 0.55
    awaits_growth = rng.random(size) < 0.15
    delay = np.where(
        awaits_growth, hours_between(rng, 18, 60, size), hours_between(rng, 0, 8, size)
    )
    treated = onset + np.where(culture_first, delay, 0)
    cultured = onset + np.where(culture_first, 0, hours_between(rng, 0.1, 20, size))
    return treated, cultured
