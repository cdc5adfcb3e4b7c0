"""C. difficile cases, drawn day by day, because known cases raise their neighbours' hazard."""

from collections import defaultdict

import numpy as np
import pandas as pd

from wardcast.simulator.cdi_risk import (
    EFFECTS,
    FIRST_HOSPITAL_ONSET_DAY,
    HORIZON_DAYS,
    REFERENCE_DAILY_HAZARD,
    five_day_risk,
)
from wardcast.simulator.clock import DAY, END, HOUR, hours_between, sometimes

COMMUNITY_DAILY_HAZARD = 8e-4
COMMUNITY_RATIO_AFTER_DISCHARGE = 3
CASES_AT_HOME_PER_DISCHARGE = 0.001
RETESTED_SHARE = 0.25
RELAPSE_SHARE = 0.2
DUPLICATE_DAYS = 14
RECURRENT_DAYS = 56
FACILITY_DAYS = 28
MOST_CASES_ON_UNIT = 3
OUTPATIENT = -1
CASE_COLUMNS = {
    "patient": int,
    "stay": int,
    "collected_at": float,
    "available_at": float,
    "onset": object,
    "episode": object,
}


class Outbreak:
    """Plays the calendar through. `cases` are the positive specimens; `risk` is the true risk."""

    def __init__(
        self,
        rng: np.random.Generator,
        stays: pd.DataFrame,
        days: pd.DataFrame,
        factors: pd.DataFrame,
        rate_ratio: float,
    ) -> None:
        self._rng = rng
        self._patient, self._admitted, self._discharged = (
            stays[name].to_numpy() for name in ("patient", "admitted_at", "discharged_at")
        )
        self._stays_of = stays.groupby("patient").indices
        self._last_positive_day = np.full(len(self._stays_of), -np.inf)
        self._last_episode_day = np.full(len(self._stays_of), -np.inf)
        self._first_known = np.full(len(self._stays_of), np.inf)
        self._first_positive = np.full(len(stays), np.inf)
        self._case_known = np.full(len(stays), np.inf)
        self._planned: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        self._cases: list[tuple] = []

        at_home = self._discharged + hours_between(rng, 48, 60 * 24, len(stays))
        at_home = sometimes(rng, CASES_AT_HOME_PER_DISCHARGE * rate_ratio, at_home)
        self._died_at = stays["discharged_at"].where(stays["died"]).groupby(self._patient).min()
        for stay in np.flatnonzero(~np.isnan(at_home)).tolist():
            self._plan(stay, at_home[stay])

        left_before = days["stay"].map(stays.groupby("patient")["discharged_at"].shift())
        lately_left = days["scored_at"] - left_before <= FACILITY_DAYS * DAY
        community_ratio = np.where(lately_left, COMMUNITY_RATIO_AFTER_DISCHARGE, 1)
        own_ratio = np.exp(factors @ pd.Series(EFFECTS)[factors.columns])
        days = self._play(
            days,
            rate_ratio * REFERENCE_DAILY_HAZARD * own_ratio.to_numpy(),
            rate_ratio * COMMUNITY_DAILY_HAZARD * community_ratio,
        )
        self.cases = pd.DataFrame(self._cases, columns=list(CASE_COLUMNS)).astype(CASE_COLUMNS)
        self.risk = self._scored_rows(days, five_day_risk(days, stays, factors))

    def _play(
        self, days: pd.DataFrame, hospital: np.ndarray, community: np.ndarray
    ) -> pd.DataFrame:
        """Draws the cases, and returns `days` with the hazards that held on each."""
        stay = days["stay"].to_numpy()
        unit = pd.factorize(days["unit"], use_na_sentinel=False)[0]
        hospital_onset = days["hospital_day"].to_numpy() >= FIRST_HOSPITAL_ONSET_DAY
        threshold = self._rng.exponential(size=len(days))
        collected = days["scored_at"].to_numpy() + self._rng.integers(1, DAY, len(days))
        present = (collected >= self._admitted[stay]) & (collected < self._discharged[stay])
        days_until_at_risk = np.zeros(len(days))
        rows_of = days.groupby((days["scored_at"] // DAY).astype(int)).indices
        for day in range(min(rows_of), max(*rows_of, int(END // DAY)) + 1):
            rows = rows_of.get(day, np.empty(0, int))
            patient = self._patient[stay[rows]]
            known_case = self._case_known[stay[rows]] <= day * DAY
            cases_on_unit = np.bincount(unit[rows], known_case)[unit[rows]]
            earlier = EFFECTS["earlier_c_difficile"] * (self._first_known[patient] <= day * DAY)
            ward = EFFECTS["cases_on_unit"] * np.minimum(cases_on_unit, MOST_CASES_ON_UNIT)
            hospital[rows] *= np.exp(earlier + ward)
            community[rows] *= np.exp(earlier)
            days_until_at_risk[rows] = self._last_positive_day[patient] + DUPLICATE_DAYS - day
            hazard = np.where(hospital_onset[rows], hospital[rows], community[rows])
            at_risk = (days_until_at_risk[rows] <= 0) & np.isinf(self._first_positive[stay[rows]])
            for row in rows[at_risk & present[rows] & (threshold[rows] < hazard)]:
                self._record(self._patient[stay[row]], collected[row])
            for planned in self._planned.pop(day, []):
                self._record(*planned)
        return days.assign(
            hospital_hazard=hospital,
            community_hazard=community,
            days_until_at_risk=days_until_at_risk,
        )

    def _stay_at(self, patient: int, minute: float, margin: float = 0) -> int:
        for stay in self._stays_of[patient]:
            if self._admitted[stay] - margin <= minute <= self._discharged[stay]:
                return stay
        return OUTPATIENT

    def _plan(self, stay: int, minute: float) -> None:
        """Books a later positive, unless it would reach another stay, which has its own hazard."""
        patient = self._patient[stay]
        elsewhere = self._stay_at(patient, minute, margin=2 * DAY) not in (stay, OUTPATIENT)
        if not elsewhere and not minute >= self._died_at[patient]:
            self._planned[int(minute // DAY)].append((patient, minute))

    def _record(self, patient: int, minute: float) -> None:
        day, stay = minute // DAY, self._stay_at(patient, minute)
        if day == self._last_positive_day[patient]:
            return
        available = minute + self._rng.integers(3 * HOUR, 20 * HOUR)
        if day - self._last_positive_day[patient] < DUPLICATE_DAYS:
            episode = "duplicate"
        else:
            soon = day - self._last_episode_day[patient] < RECURRENT_DAYS
            episode = "recurrent" if soon else "incident"
            self._last_episode_day[patient] = day
        self._last_positive_day[patient] = day
        self._first_known[patient] = min(self._first_known[patient], available)
        onset = self._onset(patient, stay, minute)
        self._cases.append((patient, stay, minute, available, onset, episode))

        if stay != OUTPATIENT and episode != "duplicate":
            self._first_positive[stay], self._case_known[stay] = minute, available
            for share, soonest, latest in [(RETESTED_SHARE, 2, 10), (RELAPSE_SHARE, 16, 50)]:
                if self._rng.random() < share:
                    self._plan(stay, minute + self._rng.integers(soonest * DAY, latest * DAY))

    def _onset(self, patient: int, stay: int, minute: float) -> str:
        day = minute // DAY
        if stay != OUTPATIENT and day - self._admitted[stay] // DAY + 1 >= FIRST_HOSPITAL_ONSET_DAY:
            return "hospital"
        discharges = self._discharged[self._stays_of[patient]]
        if np.any((discharges < minute) & (day - discharges // DAY <= FACILITY_DAYS)):
            return "community_facility_associated"
        return "community"

    def _scored_rows(self, days: pd.DataFrame, risk: np.ndarray) -> pd.DataFrame:
        first = self.cases.drop_duplicates("stay").set_index("stay")
        positive_at = days["stay"].map(first["collected_at"])
        hospital_onset = days["stay"].map(first["onset"]) == "hospital"
        rows = days[["stay", "scored_at"]].assign(
            risk=risk,
            event=hospital_onset & (positive_at <= days["scored_at"] + HORIZON_DAYS * DAY),
        )
        scored = (days["hospital_day"] > 1) & (days["scored_at"] <= END)
        return rows[scored & ~(positive_at <= days["scored_at"])]
