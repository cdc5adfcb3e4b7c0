"""Patients and their admissions: who comes, when, and how each stay ends."""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, END, HOUR, YEAR, expand, hours_between, waiting_time
from wardcast.simulator.hospital import Hospital
from wardcast.simulator.icu import draw_icu_stays

WARD_EXIT_HOURS = (10, 18)
SHORTEST_CALENDAR_DAYS = 30
LONGEST_CALENDAR_DAYS = 15 * 365
# Longer than any window of the infection rule, so that admissions cannot affect each other's label.
FEWEST_DAYS_AT_HOME = 6
ICU_TIMES = ["icu_left_at", "extubated_at", "onset_at", "treated_at", "cultured_at"]


def draw_admissions(hospital: Hospital) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The admissions in time order, indexed by `stay`, and their ICU days.

    Each stay is drawn to its end, even where that lies beyond the end of the calendar.
    """
    rng = hospital.random("admissions")
    # Every patient is admitted at least once, so the latest admissions are always enough.
    patients = _draw_patients(rng, hospital.admissions)
    patient, _ = expand(rng.geometric(0.75, len(patients)))
    stays = patients.iloc[patient].reset_index(names="patient")
    stays, icu_days = _draw_courses(rng, stays, hospital.icu_share)
    stays = _place_in_calendar(rng, stays, hospital.census)

    died_before = stays.groupby("patient")["died"].cumsum() > stays["died"]
    stays = stays[~died_before & (stays["admitted_at"] <= END)]
    stays = stays.sort_values("admitted_at", kind="stable").tail(hospital.admissions)
    icu_days["stay"] = stays.index.get_indexer(icu_days["stay"])
    stays = stays.reset_index(drop=True).rename_axis("stay")
    stays["patient"] = pd.factorize(stays["patient"])[0]
    first_admitted = stays.groupby("patient")["admitted_at"].transform("first")
    stays["born_at"] = (first_admitted - stays["age"] * YEAR) // DAY * DAY
    stays["patient_id"] = pd.Categorical("P" + (stays["patient"] + 1).astype(str).str.zfill(6))
    stays["admission_id"] = "A" + (stays.index + 1).astype(str).str.zfill(7)
    return stays, icu_days[icu_days["stay"] >= 0].sort_values("stay", kind="stable")


def ward_exit_chance(stays: pd.DataFrame) -> np.ndarray:
    """The chance of leaving hospital on a day that starts on a ward. It is the same every day."""
    return (0.26 * np.exp(-0.01 * (stays["age"] - 62) - 0.3 * stays["emergency"])).to_numpy()


def patient_table(stays: pd.DataFrame) -> pd.DataFrame:
    first = stays.drop_duplicates("patient")
    return pd.DataFrame(
        {
            "patient_id": first["patient_id"],
            "birth_date": pd.to_datetime(first["born_at"], unit="m").dt.date,
            "sex": np.where(first["male"], "M", "F"),
            "ethnicity": first["ethnicity"],
        }
    )


def admission_table(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    size = len(stays)
    urgent_source = rng.choice(["emergency department", "other hospital"], size, p=[0.88, 0.12])
    cover = rng.choice(["private", "public", "self-pay"], size, p=[0.55, 0.4, 0.05])
    return stays[["admission_id", "patient_id", "admitted_at", "discharged_at", "died"]].assign(
        died_at=stays["discharged_at"].where(stays["died"]),
        admission_type=np.where(stays["emergency"], "emergency", "elective"),
        admission_location=np.where(stays["emergency"], urgent_source, "referral"),
        insurance=np.where(stays["age"] >= 65, "public", cover),
    )


def _draw_patients(rng: np.random.Generator, size: int) -> pd.DataFrame:
    adult = rng.random(size) < 0.97
    ethnicities = ["white", "black", "hispanic", "asian", "other"]
    return pd.DataFrame(
        {
            "adult": adult,
            "age": np.where(adult, 19 + 78 * rng.beta(3, 2.3, size), rng.uniform(2, 12, size)),
            "male": rng.random(size) < 0.54,
            "ethnicity": rng.choice(ethnicities, size, p=[0.62, 0.14, 0.11, 0.07, 0.06]),
        }
    )


def _draw_courses(
    rng: np.random.Generator, stays: pd.DataFrame, icu_share: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Adds each stay's course, in minutes from the midnight before its admission."""
    size = len(stays)
    stays["emergency"] = rng.random(size) < 0.75
    stays["admitted_at"] = np.where(
        stays["emergency"], rng.integers(1, DAY, size), hours_between(rng, 6.5, 12, size)
    )
    needs_icu = rng.random(size) < icu_share
    ward_first = (rng.random(size) < 0.25) * (2 * HOUR + waiting_time(rng, 1, size))
    stays["icu_entered_at"] = (stays["admitted_at"] + ward_first).where(needs_icu)
    icu, icu_days = draw_icu_stays(rng, stays[needs_icu])
    stays[ICU_TIMES] = icu[ICU_TIMES].add(stays["icu_entered_at"], axis=0)

    died_in_icu = icu["died_in_icu"].reindex(stays.index, fill_value=False)
    on_ward_from = stays["icu_left_at"].fillna(stays["admitted_at"])
    last_day = on_ward_from // DAY + rng.geometric(ward_exit_chance(stays))
    left_ward = last_day * DAY + hours_between(rng, *WARD_EXIT_HOURS, size)
    stays["discharged_at"] = left_ward.mask(died_in_icu, stays["icu_left_at"])
    stays["died"] = died_in_icu | (rng.random(size) < 0.015 * np.exp(0.04 * (stays["age"] - 62)))
    return stays, icu_days


def _place_in_calendar(rng: np.random.Generator, stays: pd.DataFrame, census: int) -> pd.DataFrame:
    """Moves each stay by whole days, so that one patient's admissions follow each other."""
    size = len(stays)
    bed_days = (stays["discharged_at"] - stays["admitted_at"]).sum() / DAY
    calendar_days = int(np.clip(bed_days / census, SHORTEST_CALENDAR_DAYS, LONGEST_CALENDAR_DAYS))
    days_at_home = FEWEST_DAYS_AT_HOME + np.minimum(rng.lognormal(3.2, 1.1, size), 365).round()
    cycle = stays["discharged_at"] // DAY + days_at_home
    latest_day = (END - stays["admitted_at"]) // DAY
    first_day = (latest_day - rng.integers(0, calendar_days, size)).groupby(stays["patient"])
    day = first_day.transform("first") + cycle.groupby(stays["patient"]).cumsum() - cycle
    times = [name for name in stays if name.endswith("_at")]
    stays[times] = stays[times].add(day * DAY, axis=0)
    return stays
