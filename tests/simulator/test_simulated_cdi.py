"""The C. difficile truth against what can be worked out from the files alone."""

import numpy as np
import pandas as pd
import pytest

from wardcast.simulator import CDI_LOG_HAZARD_RATIOS
from wardcast.simulator.cdi_risk import REFERENCE_DAILY_HAZARD
from wardcast.simulator.formulary import FORMULARY

DAY = pd.Timedelta(days=1)
CONDITIONS = {
    "kidney_disease": "709044004",
    "cirrhosis": "19943007",
    "lymphoma": "118600007",
    "ulcerative_colitis": "64766004",
}


@pytest.fixture(scope="module")
def positives(large):
    tests = large.microbiology
    return tests[tests.test.isin(["cdiff_pcr", "cdiff_toxin"]) & (tests.result == "positive")]


def test_the_events_are_the_positive_specimens_in_every_class(large, positives):
    events = large.cdi_events
    assert sorted(events.specimen_id) == sorted(positives.specimen_id)
    assert len(events.groupby(["onset", "episode"])) >= 8
    assert events.admission_id.isna().any()
    antigen = large.microbiology.query("test == 'cdiff_antigen' and result == 'positive'")
    assert set(antigen.specimen_id) - set(events.specimen_id)


def test_onset_and_episode_follow_the_calendar(large):
    admissions = large.admissions.set_index("admission_id")
    discharges = large.admissions.groupby("patient_id").discharged_at
    last_positive, last_episode = {}, {}
    for event in large.cdi_events.sort_values("collected_at").itertuples():
        patient, day = event.patient_id, event.collected_at.toordinal()
        left = [at.toordinal() for at in discharges.get_group(patient) if at < event.collected_at]
        onset = "community_facility_associated" if day - max([0, *left]) <= 28 else "community"
        if event.admission_id and day - admissions.admitted_at[event.admission_id].toordinal() >= 3:
            onset = "hospital"
        episode = "recurrent" if day - last_episode.get(patient, 0) + 1 <= 56 else "incident"
        if day - last_positive.get(patient, 0) + 1 <= 14:
            episode = "duplicate"
        else:
            last_episode[patient] = day
        last_positive[patient] = day
        assert (event.onset, event.episode) == (onset, episode)


def test_the_true_risk_is_calibrated(large):
    for _, rows in large.cdi_risk.groupby(
        pd.qcut(large.cdi_risk.risk, [0, 0.85, 1]), observed=True
    ):
        assert rows.risk.mean() == pytest.approx(rows.event.mean(), rel=0.2)


def factors_from_files(large, positives, row):
    """One patient-day's risk factors, from facts known at its midnight."""
    now, midnight = row.scored_at, row.admitted_at.normalize()
    factors = {"age": row.age - 62}
    notes = large.notes[large.notes.patient_id == row.patient_id]
    stated = large.note_mentions[
        large.note_mentions.note_id.isin(notes.note_id[notes.available_at <= now])
    ].query("assertion in ['present', 'historical']")
    factors |= {name: code in set(stated.snomed_id) for name, code in CONDITIONS.items()}
    known = positives[positives.available_at <= now]
    factors["earlier_c_difficile"] = row.patient_id in set(known.patient_id)

    moves = large.unit_stays
    present = moves[(moves.entered_at <= now) & ~(moves.left_at <= now)]
    neighbours = present[present.unit == row.unit].merge(large.admissions).merge(known)
    neighbours = neighbours[neighbours.collected_at >= neighbours.admitted_at]
    factors["cases_on_unit"] = min(neighbours.patient_id.nunique(), 3)

    orders = large.medications[large.medications.started_at.between(row.admitted_at, now)]
    orders = orders[orders.patient_id == row.patient_id]
    spellings = FORMULARY.melt(["kind", "route"], ["name", "other_name"], value_name="drug")
    kinds = set(orders.merge(spellings).kind)
    factors["high_risk_antibiotic"] = bool(kinds & {"high_risk", "prophylaxis"})
    factors["antibiotic"] = factors["high_risk_antibiotic"] or "antibiotic" in kinds
    factors |= {kind: kind in kinds for kind in ("proton_pump_inhibitor", "h2_antagonist")}

    readings = large.observations[large.observations.available_at.between(midnight - DAY, now)]
    readings = readings[readings.patient_id == row.patient_id]
    for concept, normal, most, most_drift in [
        ("wbc", 8.5, 12, 2),
        ("temperature", 36.9, 2, 0.3),
        ("albumin", 3.4, 0, 0.2),
    ]:
        series = readings[readings.concept == concept]
        value = series.value.where(series.unit != "degF", (series.value - 32) / 1.8)
        day = np.ceil((series.available_at - midnight) / DAY).clip(lower=1)
        drift = np.average(value, weights=day) - value.mean()
        factors[f"{concept}_drift"] = np.clip(drift, -most_drift, most_drift)
        factors[f"latest_{concept}"] = min(value[day == day.max()].mean() - normal, most)
    return factors


def test_the_true_risk_follows_from_what_the_files_show_at_midnight(large, positives):
    rows = large.cdi_risk.merge(large.admissions).merge(large.patients).merge(large.unit_stays)
    rows = rows[rows.scored_at.between(rows.entered_at, rows.left_at) & ~rows.is_icu]
    rows = rows[(rows.unit != "Theatre") & (rows.scored_at - rows.admitted_at > 8 * DAY)]
    first_admitted = rows.patient_id.map(large.admissions.groupby("patient_id").admitted_at.min())
    rows["age"] = (first_admitted - pd.to_datetime(rows.birth_date)) / DAY / 365.25
    effects = {k: v for group in CDI_LOG_HAZARD_RATIOS.values() for k, v in group.items()}
    seen = set()
    for row in pd.concat([rows.sample(25, random_state=0), rows.nlargest(15, "risk")]).itertuples():
        factors = factors_from_files(large, positives, row)
        seen |= {name for name in effects if factors[name]}
        hazard = 8 * REFERENCE_DAILY_HAZARD * np.exp(sum(factors[k] * effects[k] for k in effects))
        leaves = 0.26 * np.exp(-0.01 * (row.age - 62) - 0.3 * (row.admission_type == "emergency"))
        risk, still_at_risk = 0, 1
        for _ in range(5):
            risk += still_at_risk * (1 - np.exp(-hazard)) * (1 - leaves * 10 / 24)
            still_at_risk *= (1 - leaves) * np.exp(-hazard)
            hazard *= 1.02 if factors["high_risk_antibiotic"] else 1.1
        assert row.risk == pytest.approx(risk, rel=1e-3)
    assert seen == set(effects)
