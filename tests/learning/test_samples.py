"""The samples that training draws once a task has too many rows."""

import ibis
import numpy as np
import pandas as pd
import pytest

from wardcast.tasks.samples import events_first, whole_patients


def hospital(seed, event_share):
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(2000), rng.integers(1, 9, 2000))
    rows = pd.DataFrame({"patient_id": patient.astype(str), "stay_id": patient.astype(str)})
    return rows.assign(time=np.arange(len(rows)), event=rng.random(len(rows)) < event_share)


@pytest.mark.parametrize("event_share", [0, 0.01, 0.3, 0.99])
def test_weights_restore_the_number_of_events_and_of_other_rows(event_share):
    rows = hospital(0, event_share)
    sample = events_first(ibis.memtable(rows), 1000, seed=0).execute()
    assert len(sample) == sample["time"].nunique() == 1000
    totals = sample.groupby("event")["weight"].sum().to_dict()
    assert totals == pytest.approx(rows["event"].value_counts().to_dict())
    assert sample["event"].sum() >= min(rows["event"].sum(), 500)


def test_patients_are_drawn_whole_and_without_regard_to_their_outcome():
    rows = hospital(1, 0.1)
    sample = whole_patients(ibis.memtable(rows), 3000, seed=0).execute()
    assert 3000 - 8 < len(sample) <= 3000
    assert set(sample["time"]) == set(rows[rows["patient_id"].isin(sample["patient_id"])]["time"])
    assert (sample["weight"] == 1).all()
    reversed_outcomes = ibis.memtable(rows.assign(event=~rows["event"]))
    assert set(whole_patients(reversed_outcomes, 3000, 0).execute()["time"]) == set(sample["time"])


@pytest.mark.parametrize("draw", [events_first, whole_patients])
def test_the_seed_decides_and_the_order_of_rows_does_not(draw):
    rows = hospital(2, 0.02)

    def drawn(rows, limit, seed):
        return set(draw(ibis.memtable(rows), limit, seed).execute()["time"])

    assert drawn(rows, 1000, 0) == drawn(rows[::-1], 1000, 0) != drawn(rows, 1000, 1)
    assert drawn(rows, len(rows), 0) == set(rows["time"])
