"""Short notes that state, deny and suspect conditions, or give them to a relative."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wardcast.simulator.clock import hours_between


class Condition(NamedTuple):
    snomed_id: str
    prevalence: float
    wordings: tuple[str, str]


CONDITIONS = {
    "diabetes": Condition("44054006", 0.22, ("type 2 diabetes mellitus", "type 2 diabetes")),
    "hypertension": Condition("38341003", 0.4, ("hypertension", "HTN")),
    "heart_failure": Condition("84114007", 0.14, ("heart failure", "CHF")),
    "copd": Condition("13645005", 0.12, ("chronic obstructive pulmonary disease", "COPD")),
    "atrial_fibrillation": Condition("49436004", 0.14, ("atrial fibrillation", "afib")),
    "dementia": Condition("52448006", 0.05, ("dementia", "dementia")),
    "kidney_disease": Condition("709044004", 0.15, ("chronic kidney disease", "CKD")),
    "cirrhosis": Condition("19943007", 0.05, ("cirrhosis", "cirrhosis of the liver")),
    "lymphoma": Condition("118600007", 0.04, ("lymphoma", "malignant lymphoma")),
    "ulcerative_colitis": Condition("64766004", 0.03, ("ulcerative colitis", "ulcerative colitis")),
}
SENTENCES = {
    "present": ("Patient has {}.", "Followed in clinic for {}."),
    "historical": ("History of {}.", "H/o {}."),
    "negated": ("No history of {}.", "Denies {}."),
    "family": ("Mother had {}.", "Family history of {}."),
    "possible": ("Possible {}.", "Rule out {}."),
}
# Of each assertion in turn, then of no mention, for patients with and without the condition.
CHANCES_WITH = (0.45, 0.45, 0, 0, 0, 0.1)
CHANCES_WITHOUT = (0, 0, 0.1, 0.04, 0.01, 0.85)
OPENINGS = {"admission": "Seen and examined on arrival.", "discharge_summary": "Stay reviewed."}


def draw_notes(rng: np.random.Generator, stays: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An admission note and a discharge summary for each stay, and what each one asserts."""
    size = len(stays)
    times = {
        "admission": (stays["admitted_at"] + hours_between(rng, 0.5, 5, size), 12),
        "discharge_summary": (stays["discharged_at"], 48),
    }
    notes = pd.concat(
        pd.DataFrame(
            {
                "stay": stays.index,
                "written_at": written,
                "available_at": written + hours_between(rng, 0.2, signed_within_hours, size),
                "note_type": note_type,
            }
        )
        for note_type, (written, signed_within_hours) in times.items()
    ).sort_values("written_at", kind="stable", ignore_index=True)
    notes["note_id"] = "N" + (notes.index + 1).astype(str).str.zfill(7)
    notes["text"] = notes["note_type"].map(OPENINGS)

    patient = stays["patient"].to_numpy()[notes["stay"]]
    age = stays.groupby("patient")["age"].first().to_numpy()
    mentions = []
    for name, condition in CONDITIONS.items():
        affected = rng.random(len(age)) < condition.prevalence * (age / 62) ** 1.5
        assertion = np.where(
            affected[patient],
            rng.choice(len(CHANCES_WITH), len(notes), p=CHANCES_WITH),
            rng.choice(len(CHANCES_WITHOUT), len(notes), p=CHANCES_WITHOUT),
        )
        for number, (label, templates) in enumerate(SENTENCES.items()):
            rows = np.flatnonzero(assertion == number)
            sentences = [f" {t.format(w)}" for t in templates for w in condition.wordings]
            notes.loc[rows, "text"] += rng.choice(sentences, len(rows))
            mentions.append(
                notes.loc[rows, ["stay", "note_id", "available_at"]].assign(
                    condition=name, snomed_id=condition.snomed_id, assertion=label
                )
            )
    return notes, pd.concat(mentions, ignore_index=True)
