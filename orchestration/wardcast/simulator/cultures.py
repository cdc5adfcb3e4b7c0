"""Cultures and screening swabs."""

import numpy as np
import pandas as pd

from wardcast.simulator.clock import hours_between, sometimes, waiting_time
from wardcast.simulator.wards import during_stay

ORGANISMS = {
    "blood": ["Escherichia coli", "Staphylococcus aureus", "Klebsiella pneumoniae"],
    "urine": ["Escherichia coli", "Enterococcus faecalis", "Proteus mirabilis"],
    "nose": ["Methicillin-resistant Staphylococcus aureus"],
    "rectum": ["Vancomycin-resistant Enterococcus faecium"],
}


def grow(
    rng: np.random.Generator,
    stays: pd.DataFrame,
    collected: np.ndarray | pd.Series,
    positive_share: float,
    specimen: str = "blood",
    test: str = "culture",
) -> pd.DataFrame:
    """A specimen for each stay that reaches `collected`. Growth is reported sooner than none."""
    rows = during_stay(stays, "collected_at", collected_at=collected, specimen=specimen, test=test)
    size = len(rows)
    positive = rng.random(size) < positive_share
    delay = np.where(positive, hours_between(rng, 16, 48, size), hours_between(rng, 48, 120, size))
    return rows.assign(
        available_at=rows["collected_at"] + delay,
        result=np.where(positive, "positive", "negative"),
        organism=pd.Series(rng.choice(ORGANISMS[specimen], size)).where(positive),
    )


def cancel(rng: np.random.Generator, cultures: pd.DataFrame) -> pd.DataFrame:
    """The same specimens, turned away by the laboratory within two hours."""
    refused = cultures["collected_at"] + hours_between(rng, 0.5, 2, len(cultures))
    return cultures.assign(available_at=refused, result="cancelled", organism=None)


def draw_routine_cultures(rng: np.random.Generator, stays: pd.DataFrame) -> pd.DataFrame:
    """Swabs on ICU entry and urine cultures. Neither has an effect on any hazard."""
    size = len(stays)
    swabbed = sometimes(rng, 0.85, stays["icu_entered_at"] + hours_between(rng, 0.2, 4, size))
    return pd.concat(
        [
            grow(rng, stays, swabbed, 0.07, "nose", "screen"),
            grow(rng, stays, swabbed, 0.05, "rectum", "screen"),
            grow(rng, stays, stays["admitted_at"] + waiting_time(rng, 0.03, size), 0.25, "urine"),
        ]
    )
