"""How C. difficile reaches the files: stool tests, and treatment after a positive."""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import DAY, HOUR, hours_between, waiting_time
from wardcast.simulator.formulary import choose, prescribe
from wardcast.simulator.wards import during_stay

# Each panel is its share of the specimens, and its tests in the order of their results.
Panels = list[tuple[float, dict[str, str]]]
POSITIVE_PANELS: Panels = [
    (0.5, {"cdiff_pcr": "positive"}),
    (0.2, {"cdiff_toxin": "positive"}),
    (0.3, {"cdiff_antigen": "positive", "cdiff_toxin": "positive"}),
]
OTHER_PANELS: Panels = [
    (0.55, {"cdiff_pcr": "negative"}),
    (0.25, {"cdiff_antigen": "negative", "cdiff_toxin": "negative"}),
    (0.1, {"cdiff_antigen": "positive", "cdiff_toxin": "negative"}),
    (0.05, {"cdiff_antigen": "positive"}),
    (0.05, {"cdiff_pcr": "cancelled"}),
]


def draw_other_stools(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    """Specimens from patients whose diarrhoea has another cause."""
    collected = stays["admitted_at"] + waiting_time(rng, 0.012, len(stays))
    available = collected + hours_between(rng, 3, 20, len(stays))
    return during_stay(stays, "collected_at", collected_at=collected, available_at=available)


def run_panels(rng: np.random.Generator, specimens: pd.DataFrame, panels: Panels) -> pd.DataFrame:
    """A row for each test on each specimen. The last result comes at the specimen's time."""
    chosen = rng.choice(len(panels), len(specimens), p=[share for share, _ in panels])
    tests = pd.DataFrame(
        (number, test, result, len(results) - 1 - position)
        for number, (_, results) in enumerate(panels)
        for position, (test, result) in enumerate(results.items())
    ).set_axis(["panel", "test", "result", "hours_sooner"], axis=1)
    rows = specimens.assign(panel=chosen, specimen="stool").merge(tests)
    rows["available_at"] -= rows["hours_sooner"] * HOUR
    return rows


def treat(rng: np.random.Generator, stays: pd.DataFrame, cases: pd.DataFrame) -> pd.DataFrame:
    """Ten days of oral vancomycin from a stay's first positive result."""
    known = cases.groupby("stay")["available_at"].min().reindex(stays.index)
    start = known + hours_between(rng, 0.5, 4, len(stays))
    return prescribe(rng, stays, choose(rng, "c_difficile", len(stays)), start, start + 10 * DAY)
