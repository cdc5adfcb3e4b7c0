import shutil

import duckdb
import ibis
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.sites import query
from wardcast.settings import default_settings
from wardcast.stages.monitoring import calibration_by_month, drift_table, prospective_performance
from wardcast.stages.warehouse import Warehouse
from wardcast_models.evaluation.drift import drift


def periods(random, reference=400, recent=40):
    """Patients with a few rows or very many."""
    patient = np.repeat(np.arange(reference + recent), random.geometric(0.15, reference + recent))
    return patient >= reference, patient


def test_the_index_is_the_textbooks():
    values = np.r_[np.arange(100_000) % 10, np.repeat(np.arange(10), [2000] * 5 + [6000] * 5)]
    found = drift(values.astype(float), np.arange(len(values)) >= 100_000, np.arange(len(values)))
    expected = 5 * (0.05 - 0.1) * np.log(0.5) + 5 * (0.15 - 0.1) * np.log(1.5)
    assert found["psi"] == pytest.approx(expected, rel=1e-3)
    assert (found["reference_mean"], found["recent_mean"]) == (4.5, 5.75)
    assert found["values_drifted"] and not found["missingness_drifted"]


def test_a_few_long_stays_are_not_drift():
    random = np.random.default_rng(0)
    large = flagged = 0
    for _ in range(300):
        is_recent, patient = periods(random)
        per_patient = np.where(random.random(440) < 0.2, np.nan, random.normal(size=440))
        found = drift(per_patient[patient], is_recent, patient)
        large += found.get("psi", 0) >= 0.2
        flagged += found["values_drifted"] or found["missingness_drifted"]
    assert large > 150 and flagged <= 3


@pytest.mark.parametrize("was", [0.0, 1.0])
def test_a_flag_that_never_varied_drifts_when_it_flips(was):
    is_recent, patient = periods(np.random.default_rng(1))
    assert drift(np.where(is_recent, 1 - was, was), is_recent, patient)["values_drifted"]
    assert drift(np.full(len(patient), was), is_recent, patient)["psi"] == 0


@pytest.fixture
def warehouse(trained_site, tmp_path):
    # Views name the database, and so the copy keeps its name.
    with duckdb.connect(shutil.copy(trained_site.warehouse, tmp_path)) as connection:
        yield Warehouse(connection)


def test_a_changed_assay_and_a_lost_feed_are_found(trained_site, warehouse):
    flagged = "values_drifted or missingness_drifted"
    before = query(trained_site, f"from marts.drift where {flagged}", published=True)
    warehouse.engine.connection.execute(
        """
        update features.icu_scoring_rows set creatinine = 88.4 * creatinine, heart_rate = null
        where landmark_at > (select as_of - interval 28 days from marts.site);
        update learning.cdi_scores set risk = sqrt(risk)
        where scored_at > (select as_of - interval 28 days from marts.site);
        """
    )
    after = drift_table(warehouse).to_pandas().query(flagged).set_index(["task", "feature"])
    new = after.drop(list(zip(before["task"], before["feature"], strict=True)))
    assert new["missingness_drifted"].to_dict() == {
        ("icu", "creatinine"): False,
        ("icu", "heart_rate"): True,
        ("cdi", "risk"): False,
    }


def test_shifted_dates_withhold_what_needs_a_calendar(warehouse):
    warehouse.settings = {**warehouse.settings, "shifted_dates": True}
    for table in (drift_table(warehouse), calibration_by_month(warehouse)):
        assert table["task"].to_pylist() == ["icu", "cdi"]
        assert all("shifted" in reason for reason in table["withheld_reason"].to_pylist())


def test_monthly_calibration_counts_settled_outcomes_only(trained_site):
    expected = query(
        trained_site,
        """
        select date_trunc('month', landmark_at) as month, count(*) as score_count,
            avg(outcome_is_settled::integer) as settled_share,
            if(count(distinct patient_id) filter (outcome_is_settled) >= 11, 1, null) as shown,
            shown * avg(risk) filter (outcome_is_settled) as mean_risk,
            shown * avg((outcome = 'infection')::integer) filter (outcome_is_settled) as event_rate
        from marts.icu_risk join features.icu_landmarks using (patient_id, icu_stay_id, landmark_at)
        where is_champion group by all order by month
        """,
        published=True,
    ).tail(24)
    del expected["shown"]
    found = query(
        trained_site,
        "from marts.calibration_by_month where task = 'icu' order by month",
        published=True,
    )
    pd.testing.assert_frame_equal(
        found[expected.columns], expected.reset_index(drop=True), check_dtype=False
    )
    assert found["settled_share"].iloc[-1] < 1


def test_prospective_performance_judges_what_was_first_published_in_advance():
    random, size = np.random.default_rng(2), 400
    stays = pd.DataFrame({"task": "icu", "stay_id": np.arange(size).astype(str)})
    stays["scored_at"] = pd.Timestamp("2025-01-01")
    times = stays.assign(
        patient_id=stays["stay_id"],
        time_point=48,
        outcome=random.choice(["infection", "none", "discharge", "censored"], size),
        outcome_is_settled=random.random(size) < 0.8,
        in_cohort=random.random(size) < 0.9,
    )
    first = stays.assign(
        revision=1,
        is_prospective=random.random(size) < 0.7,
        risk=random.random(size),
        model_version=random.choice(["icu-1", "icu-2"], size),
    )
    hindsight = first.assign(
        revision=2, risk=1.0 * (times["outcome"] == "infection"), model_version="icu-3"
    )
    issued = ibis.memtable(pd.concat([hindsight, first]))
    found = prospective_performance(issued, ibis.memtable(times), default_settings()).to_pandas()

    judged = first.merge(times).query(
        "is_prospective and outcome_is_settled and in_cohort and outcome != 'censored'"
    )
    aurocs = found[found["metric"] == "auroc"].set_index("model_version")
    assert set(aurocs.index) == {"all", "icu-1", "icu-2"}
    for version, rows in [("all", judged), *judged.groupby("model_version")]:
        expected = roc_auc_score(rows["outcome"] == "infection", rows["risk"])
        assert aurocs.loc[version, "estimate"] == pytest.approx(expected)
        assert aurocs.loc[version, "row_count"] == len(rows)
