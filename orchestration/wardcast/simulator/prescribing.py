"""Drug orders and blood cultures: how ICU infections reach the files, among look-alikes.

Nothing here searches for episodes. A true onset is written as a course and perhaps a culture, and
a look-alike is left out wherever it would make a real episode with one of its neighbours.
"""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, HOUR, hours_between, sometimes, waiting_time
from wardcast.simulator.cultures import cancel, grow
from wardcast.simulator.formulary import choose, prescribe
from wardcast.simulator.wards import THEATRE

DRUG_FREE = 48 * HOUR
# The window in which a culture pairs with a course, and an hour to spare at each end.
CULTURE_BEFORE = 73 * HOUR
CULTURE_AFTER = 25 * HOUR


class Prescriber:
    """Draws every order and blood culture, apart from the treatment of C. difficile."""

    def __init__(self, rng: np.random.Generator, stays: pd.DataFrame, moves: pd.DataFrame) -> None:
        self._rng = rng
        self._stays = stays
        self._size = len(stays)
        self._arrived = stays["icu_entered_at"].fillna(stays["admitted_at"])
        self._in_icu = stays["icu_entered_at"].notna()
        self._orders: list[pd.DataFrame] = []
        self._cultures: list[pd.DataFrame] = []

        stepped_down = self._treat_on_arrival()
        self._give_prophylaxis(moves)
        self.onset_known_at = self._treat_icu_infections()
        treated_on_ward = self._treat_ward_infections()
        self._culture_without_treating([stepped_down, stays["treated_at"], treated_on_ward])
        self._give_other_drugs()
        self.orders = pd.concat(self._orders, ignore_index=True)
        self.blood_cultures = pd.concat(self._cultures, ignore_index=True)

    def _treat_on_arrival(self) -> np.ndarray:
        """A course too early to be ICU-acquired, its re-order, and perhaps a narrower drug."""
        rng, stays = self._rng, self._stays
        # It starts over a day before the earliest onset, so it cannot claim that onset's culture.
        start = self._arrived + np.minimum(waiting_time(rng, 5, self._size), 23 * HOUR)
        start = sometimes(rng, np.where(self._in_icu, 0.45, 0.3), start)
        self._culture(sometimes(rng, 0.7, start - self._hours(0, 2)), 0.15)
        product = choose(rng, "on_arrival", self._size)
        first_stop = start + self._hours(24, 72)
        reordered = first_stop + rng.choice([-4, 0, 0, 20], self._size) * HOUR
        stop = reordered + self._hours(24, 72)
        self._orders.append(prescribe(rng, stays, product, start, first_stop))
        self._orders.append(prescribe(rng, stays, product, reordered, stop))

        stepped_down = sometimes(rng, 0.35, stop)
        stepped_down[stepped_down > stays["onset_at"] - CULTURE_AFTER] = np.nan
        self._order("step_down", stepped_down, self._hours(48, 120))
        refused = sometimes(rng, 0.2, stepped_down - self._hours(3, 12))
        self._cultures.append(cancel(rng, grow(rng, stays, refused, 0)))
        return stepped_down

    def _give_prophylaxis(self, moves: pd.DataFrame) -> None:
        rng, stays = self._rng, self._stays
        planned = (stays["admitted_at"] + self._hours(1, 4)).mask(stays["emergency"])
        self._order("surgery", sometimes(rng, 0.6, planned), DAY)
        operated = moves[moves["unit"] == THEATRE].set_index("stay")["entered_at"]
        self._order("surgery", operated.reindex(stays.index), DAY)
        slow_gut = stays["icu_entered_at"] + waiting_time(rng, 0.03, self._size)
        self._order("gut_motility", slow_gut.where(slow_gut < stays["icu_left_at"]), 3 * DAY)

    def _treat_icu_infections(self) -> pd.Series:
        """Writes each true onset, and returns when the files first show it."""
        rng, stays = self._rng, self._stays
        treated, cultured = stays["treated_at"], stays["cultured_at"]
        earlier = pd.concat(self._orders).join(treated, on="stay")
        recent = earlier[
            (earlier["started_at"] <= earlier["treated_at"])
            & (earlier["stopped_at"] >= earlier["treated_at"] - DRUG_FREE)
        ]
        # A change of drug is an episode only with a culture, so escalation always has one.
        needs_culture = stays.index.isin(recent["stay"]) | (cultured <= treated)
        self._culture(cultured.where(needs_culture | (rng.random(self._size) < 0.4)), 0.35)
        self._order("acquired", treated, self._hours(120, 240))
        self._order("added_cover", sometimes(rng, 0.4, treated + self._hours(0.1, 0.5)), 3 * DAY)
        escalated = stays.index.isin(recent.loc[recent["kind"] != "prophylaxis", "stay"])
        return treated.mask(escalated, np.maximum(treated, cultured))

    def _treat_ward_infections(self) -> pd.Series:
        """Courses on the wards, too long after the ICU for their cultures to reach back into it."""
        on_ward_from = self._stays["icu_left_at"].fillna(self._stays["admitted_at"])
        start = on_ward_from + 2 * DAY + waiting_time(self._rng, 0.03, self._size)
        self._order("acquired", start, self._hours(96, 168))
        self._culture(sometimes(self._rng, 0.6, start - self._hours(0, 2)), 0.15)
        return start

    def _culture_without_treating(self, course_starts: list[np.ndarray | pd.Series]) -> None:
        collected = self._arrived + waiting_time(self._rng, 0.05, self._size)
        for start in course_starts:
            collected = collected.mask(
                collected.between(start - CULTURE_BEFORE, start + CULTURE_AFTER)
            )
        self._culture(collected, 0.03)

    def _give_other_drugs(self) -> None:
        rng, admitted = self._rng, self._stays["admitted_at"]
        self._order("local", admitted + waiting_time(rng, 0.03, self._size), 5 * DAY)
        acid = sometimes(rng, np.where(self._in_icu, 0.7, 0.35), self._arrived + self._hours(1, 12))
        self._order("acid", acid, 2 * DAY + waiting_time(rng, 0.08, self._size))
        self._order("routine", admitted + self._hours(0.5, 8), self._hours(24, 240))

    def _hours(self, low: float, high: float) -> np.ndarray:
        return hours_between(self._rng, low, high, self._size)

    def _order(self, purpose: str, start: np.ndarray | pd.Series, length: np.ndarray | int) -> None:
        product = choose(self._rng, purpose, self._size)
        self._orders.append(prescribe(self._rng, self._stays, product, start, start + length))

    def _culture(self, collected: np.ndarray | pd.Series, positive_share: float) -> None:
        self._cultures.append(grow(self._rng, self._stays, collected, positive_share))
