"""The hazard of hospital-onset C. difficile, from what the files show at each midnight."""

import numpy as np
import pandas as pd

from wardcast.simulator.admissions import WARD_EXIT_HOURS, ward_exit_chance
from wardcast.simulator.clock import DAY, expand
from wardcast.simulator.notes import CONDITIONS

CDI_LOG_HAZARD_RATIOS = {
    "history": {
        "age": 0.025,
        "kidney_disease": 0.5,
        "cirrhosis": 0.5,
        "lymphoma": 0.7,
        "ulcerative_colitis": 1.0,
        "earlier_c_difficile": 1.2,
    },
    "drugs": {
        "antibiotic": 0.7,
        "high_risk_antibiotic": 0.6,
        "proton_pump_inhibitor": 0.5,
        "h2_antagonist": 0.3,
    },
    "ward": {"cases_on_unit": 0.4},
    "recent": {"latest_wbc": 0.08, "latest_temperature": 0.6},
    "trend": {"wbc_drift": 0.4, "albumin_drift": -4.0, "temperature_drift": 2.0},
}
EFFECTS = {name: size for group in CDI_LOG_HAZARD_RATIOS.values() for name, size in group.items()}
REFERENCE_DAILY_HAZARD = 1.6e-4
REFERENCE_AGE = 62
# The normal value of each reading, and how far from it, or how much drift, still adds risk.
READINGS = {"wbc": (8.5, 12, 2.0), "albumin": (3.4, 0, 0.2), "temperature": (36.9, 2, 0.3)}
DRUG_KINDS = {
    "antibiotic": ["antibiotic", "high_risk", "prophylaxis"],
    "high_risk_antibiotic": ["high_risk", "prophylaxis"],
    "proton_pump_inhibitor": ["proton_pump_inhibitor"],
    "h2_antagonist": ["h2_antagonist"],
}
FIRST_HOSPITAL_ONSET_DAY = 4
HORIZON_DAYS = 5
# The mean factor by which the hazard grows from one day to the next, as drugs are started and
# readings drift, measured on the simulated hazards. Rows: without and with a high-risk antibiotic
# so far. Columns: in the first week and later.
EXPECTED_DAILY_GROWTH = np.array([[1.2, 1.1], [1.1, 1.02]])


def patient_days(stays: pd.DataFrame, moves: pd.DataFrame, icu_days: pd.DataFrame) -> pd.DataFrame:
    """A row for each calendar day of each stay, with the unit and ICU hazards at its midnight."""
    first_day = stays["admitted_at"].to_numpy() // DAY
    stay, number = expand(np.ceil(stays["discharged_at"] / DAY) - first_day)
    days = pd.DataFrame(
        {"stay": stay, "hospital_day": number + 1, "scored_at": (first_day[stay] + number) * DAY}
    )
    days = pd.merge_asof(
        days.sort_values("scored_at", kind="stable"),
        moves[["stay", "entered_at", "unit"]],
        left_on="scored_at",
        right_on="entered_at",
        by="stay",
    ).sort_values(["stay", "hospital_day"], ignore_index=True)
    entered, left = (days["stay"].map(stays[end]) for end in ("icu_entered_at", "icu_left_at"))
    days["icu_day"] = ((days["scored_at"] - entered) // DAY).where(days["scored_at"] < left)
    hazards = icu_days[["stay", "icu_day", "death", "discharge"]].astype({"icu_day": float})
    return days.drop(columns="entered_at").merge(hazards, how="left")


def own_risk_factors(
    days: pd.DataFrame,
    stays: pd.DataFrame,
    orders: pd.DataFrame,
    mentions: pd.DataFrame,
    labs: dict[str, pd.DataFrame],
) -> pd.DataFrame:
    """Every factor that does not depend on earlier cases, as known at each row's midnight."""
    factors = {"age": days["stay"].map(stays["age"]) - REFERENCE_AGE}
    patient = days["stay"].map(stays["patient"])
    stated = mentions[mentions["assertion"].isin(["present", "historical"])]
    for condition in [name for name in EFFECTS if name in CONDITIONS]:
        notes = stated[stated["condition"] == condition]
        known = notes["available_at"].groupby(notes["stay"].map(stays["patient"])).min()
        factors[condition] = patient.map(known) <= days["scored_at"]
    for name, kinds in DRUG_KINDS.items():
        started = orders[orders["kind"].isin(kinds)].groupby("stay")["started_at"].min()
        factors[name] = days["stay"].map(started) <= days["scored_at"]
    for concept, (normal, most_from_normal, most_drift) in READINGS.items():
        latest, drift = _latest_and_drift(days, labs[concept])
        if f"latest_{concept}" in EFFECTS:
            factors[f"latest_{concept}"] = (latest - normal).clip(upper=most_from_normal)
        factors[f"{concept}_drift"] = drift.clip(-most_drift, most_drift)
    return pd.DataFrame(factors).astype(float).fillna(0)


def five_day_risk(days: pd.DataFrame, stays: pd.DataFrame, factors: pd.DataFrame) -> np.ndarray:
    """The chance of a hospital-onset case before leaving, projected from each row's hazards.

    `days` carries the hazards that the outbreak found. No later row and no draw is read.
    """
    ward_exit = ward_exit_chance(stays)[days["stay"]]
    share_of_last_day = np.mean(WARD_EXIT_HOURS) / 24
    icu_exit_rate = (days["death"] + days["discharge"]).fillna(1).to_numpy()
    icu_exit = -np.expm1(-icu_exit_rate)
    icu_death = icu_exit * days["death"].fillna(0).to_numpy() / icu_exit_rate
    in_icu = days["death"].notna().to_numpy(float)
    on_ward = 1 - in_icu
    risk = np.zeros(len(days))
    hospital_hazard = days["hospital_hazard"].to_numpy()
    exposed = factors["high_risk_antibiotic"].to_numpy(int)
    for ahead in range(HORIZON_DAYS):
        day = days["hospital_day"].to_numpy() + ahead
        hospital_onset = day >= FIRST_HOSPITAL_ONSET_DAY
        hazard = np.where(hospital_onset, hospital_hazard, days["community_hazard"])
        hospital_hazard = hospital_hazard * EXPECTED_DAILY_GROWTH[exposed, (day > 7).astype(int)]
        chance = -np.expm1(-hazard) * (days["days_until_at_risk"].to_numpy() <= ahead)
        present = on_ward * (1 - ward_exit * (1 - share_of_last_day)) + in_icu * (1 - icu_death / 2)
        risk += hospital_onset * chance * present
        on_ward = (on_ward * (1 - ward_exit) + in_icu * (icu_exit - icu_death)) * (1 - chance)
        in_icu = in_icu * (1 - icu_exit) * (1 - chance)
    return risk


def _latest_and_drift(days: pd.DataFrame, readings: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The mean on the last day with readings; the stay's day-weighted mean less its plain mean."""
    first = days[days["hospital_day"] == 1]
    stay = readings["stay"].to_numpy()
    since_first_midnight = readings["available_at"].to_numpy() - first["scored_at"].to_numpy()[stay]
    day = np.maximum(np.ceil(since_first_midnight / DAY), 1).astype(int)
    in_time = day < np.bincount(days["stay"])[stay]
    row = (first.index.to_numpy()[stay] + day)[in_time]
    value, day = readings["value"].to_numpy()[in_time], day[in_time]
    terms = {"count": None, "sum": value, "weight": day, "weighted_sum": day * value}
    daily = pd.DataFrame({name: np.bincount(row, term, len(days)) for name, term in terms.items()})
    so_far = daily.groupby(days["stay"]).cumsum()
    latest = (daily["sum"] / daily["count"]).groupby(days["stay"]).ffill()
    return latest, so_far["weighted_sum"] / so_far["weight"] - so_far["sum"] / so_far["count"]
