"""Where patients lie, and which devices they have."""

import heapq

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, END, HOUR, hours_between, sometimes, waiting_time

WARDS = np.array(["General Medicine", "Cardiology", "Surgery", "Oncology"])
ICUS = np.array(["Medical ICU", "Surgical ICU"])
CHILDRENS_WARD = "Paediatrics"
THEATRE = "Theatre"


def during_stay(stays: pd.DataFrame, time_column: str, **columns: object) -> pd.DataFrame:
    """A row for each stay in which the time in `time_column` comes before discharge."""
    rows = pd.DataFrame({"stay": stays.index, **columns}, index=stays.index)
    if "stopped_at" in rows:
        rows["stopped_at"] = np.minimum(rows["stopped_at"], stays["discharged_at"])
    return rows[rows[time_column] < stays["discharged_at"]].reset_index(drop=True)


def draw_unit_stays(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    """Each admission's path: ward, ICU, theatre, ICU again, ward, another ward. Most skip steps."""
    size = len(stays)
    ward_number = rng.integers(len(WARDS), size=size)
    ward = np.where(stays["adult"], WARDS[ward_number], CHILDRENS_WARD)
    next_ward = WARDS[(ward_number + rng.integers(1, len(WARDS), size)) % len(WARDS)]
    icu = ICUS[(~stays["emergency"] | (rng.random(size) < 0.3)).astype(int)]

    to_theatre = stays["icu_entered_at"] + 2 * HOUR + waiting_time(rng, 0.04, size)
    from_theatre = to_theatre + hours_between(rng, 1, 3.9, size)
    # A feed that ends during an operation would show an ICU stay as over, and hide a new onset.
    operated = (from_theatre < stays["icu_left_at"]) & ~((to_theatre <= END) & (from_theatre > END))
    on_ward_from = stays["icu_left_at"].fillna(stays["admitted_at"])
    transferred = on_ward_from + 6 * HOUR + waiting_time(rng, 0.05, size)
    steps = [
        (ward, stays["admitted_at"].mask(stays["icu_entered_at"] == stays["admitted_at"])),
        (icu, stays["icu_entered_at"]),
        (THEATRE, to_theatre.where(operated)),
        (icu, from_theatre.where(operated)),
        (ward, stays["icu_left_at"]),
        (next_ward, transferred.where(stays["adult"])),
    ]
    moves = pd.concat(during_stay(stays, "entered_at", unit=u, entered_at=at) for u, at in steps)
    moves = moves.sort_values(["entered_at", "stay"], ignore_index=True)
    discharged = moves["stay"].map(stays["discharged_at"])
    moves["left_at"] = moves.groupby("stay")["entered_at"].shift(-1).fillna(discharged)
    moves["is_icu"] = moves["unit"].isin(ICUS)
    for _, on_unit in moves.groupby("unit"):
        moves.loc[on_unit.index, "bed"] = _assign_beds(on_unit)
    return moves


def draw_devices(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    size = len(stays)
    in_icu = stays["icu_entered_at"].notna()
    arrived = stays["icu_entered_at"].fillna(stays["admitted_at"])
    ventilated = stays["icu_entered_at"].where(stays["extubated_at"].notna())
    spans = {"ventilator": (ventilated, stays["extubated_at"])}
    for device, icu_chance, ward_chance in [
        ("central_line", 0.6, 0.04),
        ("urinary_catheter", 0.8, 0.15),
    ]:
        chance = np.where(in_icu, icu_chance, ward_chance)
        placed = sometimes(rng, chance, arrived + hours_between(rng, 0, 6, size))
        spans[device] = (placed, placed + DAY + waiting_time(rng, 0.2, size))
    return pd.concat(
        during_stay(stays, "started_at", device=device, started_at=start, stopped_at=stop)
        for device, (start, stop) in spans.items()
    )


def isolate(stays: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Contact isolation from a stay's first result in `results` until discharge."""
    known = results.groupby("stay")["available_at"].min().reindex(stays.index)
    return during_stay(
        stays, "started_at", device="isolation", started_at=known + 30, stopped_at=np.inf
    )


def _assign_beds(moves: pd.DataFrame) -> list[str]:
    """The lowest free bed for each arrival on one unit, given in time order."""
    free: list[int] = []
    taken: list[tuple[float, int]] = []
    beds = []
    for entered, left in zip(moves["entered_at"], moves["left_at"], strict=True):
        while taken and taken[0][0] <= entered:
            heapq.heappush(free, heapq.heappop(taken)[1])
        bed = heapq.heappop(free) if free else len(taken) + 1
        heapq.heappush(taken, (left, bed))
        beds.append(f"B{bed:02}")
    return beds
