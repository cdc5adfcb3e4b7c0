import hashlib

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.sites import query
from wardcast.publishing.files import DATABASE
from wardcast.stages.cohorts import training_folds, training_rows
from wardcast.stages.reasons import leading_reasons
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks import get_task
from wardcast_models.cohort import UNSEEN, Cohort
from wardcast_models.folds import out_of_fold


def published(site, sql):
    return query(site, sql, published=True)


@pytest.mark.parametrize(
    ("task", "rows", "key"),
    [
        ("icu", "icu_landmarks", "icu_stay_id, landmark_at"),
        ("cdi", "cdi_days", "admission_id, scored_at"),
    ],
)
def test_every_row_has_a_risk_from_every_model_and_one_champion(trained_site, task, rows, key):
    models = published(trained_site, f"from marts.model_status where task = '{task}' and is_risk")
    assert models["is_trained"].all()
    per_row = published(
        trained_site,
        f"""select count(risk) as risks, count(*) filter (is_champion) as champions
        from features.{rows} full join marts.{task}_risk using ({key}) group by {key}""",
    )
    assert set(per_row["risks"]) == {len(models)}
    assert set(per_row["champions"]) == {1}


def test_the_split_is_a_hash_of_the_patient_and_no_test_patient_is_trained_on(trained_site):
    splits = published(trained_site, "from features.patient_splits")
    draws = [
        int(hashlib.md5(name.encode()).hexdigest()[:7], 16) / 16**7 for name in splits.patient_id
    ]
    assert ((splits["split"] == "test") == (np.array(draws) < 0.2)).all()
    trained_on = query(trained_site, "from registry.patients").merge(splits, on="patient_id")
    assert len(trained_on) > 500
    assert (trained_on["fold_x"] == trained_on["fold_y"]).all()
    assert set(trained_on["split"]) == {"train"}


def test_the_reported_auroc_is_that_of_the_published_risks(trained_site):
    rows = published(
        trained_site,
        """from marts.icu_risk join features.icu_landmarks using (icu_stay_id, landmark_hour)
        where model = 'lmcr' and split = 'cross_validation' and outcome_is_settled""",
    ).assign(event=lambda rows: rows["outcome"] == "infection")
    landmarks = [at for _, at in rows.groupby("landmark_hour") if at["event"].nunique() == 2]
    expected = np.average(
        [roc_auc_score(at["event"], at["risk"]) for at in landmarks],
        weights=[len(at) for at in landmarks],
    )
    (reported,) = published(
        trained_site,
        """from marts.model_performance
        where model = 'lmcr' and split = 'cross_validation' and metric = 'auroc_global'""",
    ).itertuples()
    assert reported.estimate == pytest.approx(expected)
    assert reported.lower < reported.estimate < reported.upper


def test_a_publication_has_marts_and_features_in_both_forms_and_nothing_else(trained_site):
    tables = published(trained_site, "from information_schema.tables")
    assert set(tables["table_schema"]) == {"marts", "features"}
    assert {path.stem for path in trained_site.published.glob("*.parquet")} == set(
        tables.table_name
    )
    risks = pd.read_parquet(trained_site.published / "icu_risk.parquet")
    assert len(risks) == len(published(trained_site, "from marts.icu_risk")) > 0
    note = query(trained_site, "select text from staging.stg_notes limit 1")["text"][0]
    assert note.encode()[:40] not in (trained_site.published / DATABASE).read_bytes()


def test_logs_name_no_patient(trained_site):
    logs = "".join(path.read_text() for path in (trained_site.folder / "logs").iterdir())
    assert "Training icu lmcr" in logs
    patients = published(trained_site, "from features.patient_splits")["patient_id"]
    assert not [patient for patient in patients if patient in logs]


def test_a_row_goes_to_the_model_that_left_it_out_or_to_the_mean_of_all():
    scores = out_of_fold(
        {0: 10.0, 1: 20.0, 2: 60.0},
        np.array([2, UNSEEN, 0]),
        lambda model, chosen: np.full(chosen.sum(), model),
    )
    assert scores.tolist() == [60, 30, 10]


class Explained:
    def __init__(self, **contributions):
        self._contributions = pd.DataFrame(contributions)

    def contributions(self, cohort):
        return self._contributions


def test_reasons_reach_through_a_stack_and_name_each_measurement_once():
    features = pd.DataFrame({"wbc__max": [19.0], "wbc__mean": [15.0], "age": [80.0], "crp": [3.0]})
    cohort = Cohort(pd.DataFrame(index=[0]), {"all": features}, horizon=1)
    models = {
        "first": Explained(wbc__max=[3.0], wbc__mean=[2.0], crp=[-9.0]),
        "stack": Explained(first=[1.0], age=[0.1]),
    }
    (reasons,) = leading_reasons(models, "stack", cohort).itertuples()
    assert (reasons.reason_1, reasons.reason_1_value) == ("wbc__max", 19)
    assert (reasons.reason_2, reasons.reason_2_value) == ("age", 80)
    assert reasons.reason_3 is None


def test_sampled_rows_stand_for_all_and_leave_no_training_patient_to_pass_for_a_test_one(
    trained_site,
):
    task = get_task("cdi")
    with duckdb.connect(trained_site.warehouse, read_only=True) as connection:
        warehouse = Warehouse(connection)
        every = training_rows(warehouse, task)
        warehouse.settings = {**warehouse.settings, "cdi_max_training_rows": 1000}
        sample, folds = training_rows(warehouse, task), training_folds(warehouse, task)
    assert len(sample) == 1000
    assert sample["event"].sum() == every["event"].sum()
    assert sample["weight"].sum() == pytest.approx(len(every))
    assert set(sample["patient_id"]) < set(every["patient_id"]) == folds.keys()


def test_reasons_are_in_words_and_keep_a_temperature_to_its_decimal(trained_site):
    reasons = published(trained_site, "from marts.risk_reasons")
    assert not reasons["reason"].str.contains("_|yes or no|log odds").any()
    temperatures = reasons[reasons["reason"].str.endswith("°C")]
    shown = temperatures["reason"].str.extract(r": (-?[\d.]+) °C")[0].astype(float)
    assert len(shown) > 0
    np.testing.assert_allclose(shown, temperatures["feature_value"], atol=0.051)
