"""Small cohorts whose true risk is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from wardcast_models.cohort import UNSEEN, Cohort

SETS = ("static", "aligned", "synopsis")


def make_cohort(patients, seed, effect=0.9, intercept=-3.8, days=3, width=6):
    """A cohort and its true risk. In each set only the column SET__0 matters."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), days)
    log_odds = np.full(len(patient), intercept, float)
    features = {}
    for name in SETS:
        values = rng.normal(size=(patients, width))[patient]
        values = 0.9 * values + 0.45 * rng.normal(size=values.shape)
        log_odds += effect * values[:, 0]
        values[:, 1:][rng.random((len(patient), width - 1)) < 0.2] = np.nan
        frame = pd.DataFrame(values, columns=[f"{name}__{i}" for i in range(width)])
        idle = {f"{name}__empty": np.nan, f"{name}__constant": 1.0}
        features[name] = frame.assign(**idle).astype(np.float32)
    # One draw per patient, so that events cluster within patients as they do in a hospital.
    event = rng.random(patients)[patient] < expit(log_odds)
    rows = pd.DataFrame(
        {
            "patient_id": patient.astype(str),
            "stay_id": patient.astype(str),
            "time": np.tile(np.arange(days) + 2.0, patients),
            "fold": patient % 5,
            "event": event,
            "weight": 1.0,
        }
    )
    return Cohort(rows, features, horizon=5), expit(log_odds)


def unseen(cohort):
    """The cohort as it is scored: no hindsight, and no patient who was trained on."""
    return replace(cohort, rows=cohort.rows.drop(columns=["event", "weight"]).assign(fold=UNSEEN))


def with_rows(cohort, **columns):
    return replace(cohort, rows=cohort.rows.assign(**columns))
