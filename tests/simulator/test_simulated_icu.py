"""The ICU truth against what can be worked out from the files alone."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import PoissonRegressor

from wardcast.simulator import CALENDAR_END, ICU_LOG_HAZARD_RATIOS
from wardcast.simulator.formulary import FORMULARY

HOUR = pd.Timedelta(hours=1)
NEVER = pd.Timestamp("2100")


@pytest.fixture(scope="module")
def icu_stays(large):
    spells = large.unit_stays[large.unit_stays.is_icu].fillna({"left_at": NEVER})
    stays = spells.groupby("admission_id").agg({"entered_at": "min", "left_at": "max"})
    stays = stays.reset_index().merge(large.admissions).merge(large.patients)
    stays["age"] = (stays.admitted_at - pd.to_datetime(stays.birth_date)).dt.days / 365.25
    return stays[stays.age >= 18]


def episodes(orders, cultures):
    """The episode rule for one patient, written plainly: onset, when known, and how it arose."""
    unpaired = sorted(cultures)
    for position, (start, _, ingredient) in enumerate(orders):
        recent = {drug for _, stop, drug in orders[:position] if stop >= start - 48 * HOUR}
        if ingredient in recent:
            continue
        paired = [at for at in unpaired if start - 72 * HOUR <= at <= start + 24 * HOUR]
        unpaired = [at for at in unpaired if at not in paired]
        if paired or not recent:
            onset = min([start, *paired])
            known = max(start, paired[0]) if recent else start
            yield onset, known, ("escalation" if recent else "fresh", onset < start)


def test_the_episode_rule_finds_exactly_the_true_onsets(large, icu_stays):
    systemic = FORMULARY[FORMULARY.kind.isin(["antibiotic", "high_risk"])]
    spellings = systemic.assign(ingredient=systemic.index).melt(
        ["ingredient", "route"], ["name", "other_name"], value_name="drug"
    )
    orders, cultures = defaultdict(list), defaultdict(list)
    for row in large.medications.fillna({"stopped_at": NEVER}).merge(spellings).itertuples():
        orders[row.patient_id].append((row.started_at, row.stopped_at, row.ingredient))
    for row in large.microbiology.query(
        "specimen == 'blood' and result != 'cancelled'"
    ).itertuples():
        cultures[row.patient_id].append(row.collected_at)

    found, kinds = set(), Counter()
    for stay in icu_stays.itertuples():
        for onset, known, kind in sorted(
            episodes(sorted(orders[stay.patient_id]), cultures[stay.patient_id])
        ):
            if stay.entered_at + 48 * HOUR < onset <= stay.left_at:
                found.add((stay.patient_id, stay.admission_id, onset, known))
                kinds[kind] += 1
                break
    assert found == set(large.icu_infections.itertuples(index=False, name=None))
    assert len(kinds) == 4
    assert min(kinds.values()) > 30


def test_every_look_alike_occurs_in_the_icu_after_48_hours(large, icu_stays):
    def late(rows, time):
        rows = rows.merge(icu_stays, on="patient_id")
        return rows[(rows[time] > rows.entered_at + 48 * HOUR) & (rows[time] < rows.left_at)]

    purposes = late(large.medications, "started_at").merge(
        FORMULARY, left_on=["drug", "route"], right_on=["name", "route"]
    )
    look_alikes = {"on_arrival", "step_down", "surgery", "gut_motility", "local", "c_difficile"}
    assert look_alikes <= set(purposes.purpose)
    blood = late(large.microbiology.query("specimen == 'blood'"), "collected_at")
    uninfected = blood[~blood.admission_id.isin(large.icu_infections.admission_id)]
    assert {"cancelled", "negative"} <= set(uninfected.result)


@pytest.fixture(scope="module")
def days_at_risk(large, icu_stays):
    """A row for each ICU day from the third, with covariates as known at its start."""
    rows = icu_stays.merge(large.icu_infections[["admission_id", "onset_at"]], how="left")
    rows = rows.merge(pd.DataFrame({"day": range(2, 40)}), how="cross")
    rows["at"] = (rows.entered_at + rows.day * 24 * HOUR).astype("datetime64[ms]")
    rows["end"] = rows[["onset_at", "left_at"]].min(axis=1)
    rows = rows[(rows["at"] < rows.end) & (rows["at"] + 96 * HOUR < CALENDAR_END)].sort_values("at")

    def latest(facts, time):
        facts = facts.sort_values(time)
        return pd.merge_asof(
            rows[["patient_id", "at"]], facts, left_on="at", right_on=time, by="patient_id"
        )

    for concept in ("crp", "creatinine"):
        lab = latest(large.observations[large.observations.concept == concept], "available_at")
        rows[concept] = np.where(lab.unit == "umol/L", lab.value / 88.4, lab.value)
    ventilator = latest(large.devices.query("device == 'ventilator'"), "started_at")
    running = ventilator.started_at.notna() & ~(ventilator.stopped_at <= ventilator["at"])
    ends = rows.end <= rows["at"] + 24 * HOUR
    return rows.assign(
        ventilator=running.to_numpy(),
        male=rows.sex == "M",
        exposure=((rows.end - rows["at"]) / (24 * HOUR)).clip(upper=1),
        infection=ends & rows.onset_at.notna(),
        death=ends & rows.onset_at.isna() & (rows.died_at == rows.end),
        discharge=ends & rows.onset_at.isna() & (rows.died_at != rows.end),
    )


@pytest.mark.parametrize("cause", ICU_LOG_HAZARD_RATIOS)
def test_a_regression_on_the_files_recovers_the_stated_effects(days_at_risk, cause):
    truth = pd.Series(ICU_LOG_HAZARD_RATIOS[cause])
    x, exposure = days_at_risk[truth.index].to_numpy(float), days_at_risk.exposure.to_numpy()
    fit = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-8)
    fit.fit(x, days_at_risk[cause] / exposure, sample_weight=exposure)
    design = np.column_stack([x, np.ones(len(x))])
    information = (design.T * fit.predict(x) * exposure) @ design
    error = np.sqrt(np.diag(np.linalg.inv(information)))[:-1]
    assert (np.abs(fit.coef_ - truth) < 3.5 * error).all()
    assert (np.abs(truth) > 5 * error).any(), "too few events to tell an effect from none"


def test_infections_come_at_the_stated_rate_and_risk(large, days_at_risk):
    assert days_at_risk.infection.sum() / days_at_risk.exposure.sum() == pytest.approx(
        0.04, rel=0.15
    )
    assert large.icu_risk.risk.mean() == pytest.approx(large.icu_risk.event.mean(), rel=0.12)


def test_adjudicated_onsets_are_the_truth_and_come_only_on_request(monitored, large):
    columns = ["patient_id", "onset_at"]
    assert len(monitored.infection_onsets) > 0
    assert monitored.infection_onsets[columns].equals(monitored.icu_infections[columns])
    assert not hasattr(large, "infection_onsets")
