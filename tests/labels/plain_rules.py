"""Random tangled patients, and the rules read plainly, one order and one culture at a time."""

import math
import random
from dataclasses import dataclass

TREATMENTS = ["meropenem", "vancomycin", "cefepime"]


@dataclass(frozen=True)
class Order:
    drug: str
    route: str
    start: float
    stop: float

    @property
    def is_treatment(self):
        return self.drug in TREATMENTS and self.route == "IV"


@dataclass
class Patient:
    entered: int
    left: int
    discharged: int
    orders: list
    cultures: list
    cancelled: list
    rejected: list

    def record(self, records):
        records.admit(0, self.discharged, {"Ward": 0, "ICU": self.entered, "Stepdown": self.left})
        for order in self.orders:
            stop = None if order.stop == math.inf else order.stop
            records.order(order.drug, order.start, stop, order.route)
        for hour in self.cultures:
            records.culture(hour)
        for hour in self.cancelled:
            records.culture(hour, "cancelled")
        for hour in self.rejected:
            records.review(hour, "reject")

    @property
    def treatments(self):
        return [order for order in self.orders if order.is_treatment]

    def first_infection(self):
        """Onset, when it is known, and whether a treatment was running then; or None."""
        unpaired = set(self.cultures)
        for start in sorted({order.start for order in self.treatments}):
            recent = {o.drug for o in self.treatments if o.start < start and o.stop > start - 48}
            if not {o.drug for o in self.treatments if o.start == start} - recent:
                continue
            paired = {hour for hour in unpaired if start - 72 <= hour <= start + 24}
            unpaired -= paired
            onset = min([start, *paired])
            if onset in self.rejected:
                continue
            if (paired or not recent) and self.entered + 48 < onset <= self.left:
                known = max(start, min(paired)) if recent else start
                return onset, known, any(o.start < onset <= o.stop for o in self.treatments)
        return None

    def exposure(self, now):
        """Whether treated at `now`, with how many drugs so far, and for how many hours."""
        begun = [order for order in self.treatments if order.start <= now]
        return (
            any(order.stop > now for order in begun),
            len({order.drug for order in begun}),
            sum(any(o.start <= hour < o.stop for o in begun) for hour in range(int(now))),
        )


def tangled_patients(count, seed=0):
    """Times lie on a 12 h grid, so that ties and the very ends of windows are common."""
    rng = random.Random(seed)

    def hours(most):
        return rng.sample(range(12, 400, 12), rng.randint(0, most))

    def order():
        start = rng.randrange(12, 400, 12)
        return Order(
            rng.choice([*TREATMENTS, "erythromycin"]),
            rng.choice(["IV", "IV", "IV", "TP"]),
            start,
            start + rng.choice([0, 12, 24, 48, 96, math.inf]),
        )

    patients = {}
    for number in range(count):
        cultures = hours(6)
        patients[f"tangled {number}"] = Patient(
            entered=rng.choice([12, 24, 60]),
            left=rng.randrange(96, 400, 12),
            discharged=rng.choice([408, 800]),
            orders=[order() for _ in range(rng.randint(0, 10))],
            cultures=cultures[1:],
            cancelled=cultures[:1],
            rejected=hours(5),
        )
    return patients
