"""Real ICU records: the 2019 challenge, where sepsis stands in for ICU-acquired infection."""

from dataclasses import replace

import duckdb
import pytest

from tests.shared_data import shared_data
from tests.sites import dbt, make_site, query
from wardcast.stages.cohorts import read_cohort, training_rows
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks import get_task
from wardcast_features.views import TASK_VIEWS
from wardcast_models.survival.supermodel import Supermodel


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = make_site(
        tmp_path_factory.mktemp("challenge") / "site",
        shared_data("challenge-2019"),
        "challenge2019",
    )
    dbt(site, "run", "--select", "+icu_landmarks", "+patient_splits", "+infection_rates")
    return site


def test_the_cohort_has_the_known_size(site):
    assert len(query(site, "from intermediate.int_icu_stays")) == 30_254
    assert len(query(site, "from marts.icu_infections")) == 2_238
    outcomes = query(site, "select outcome from features.icu_landmarks")["outcome"]
    assert (len(outcomes), (outcomes == "infection").sum()) == (120_112, 2_709)


def test_cut_records_give_no_rate(site):
    rates = query(site, "from marts.infection_rates where measure = 'icu_infection'")
    assert rates["rate"].isna().all()
    assert "cut short" in rates.query("level == 'hospital'")["withheld_reason"].item()


def test_the_supermodel_discriminates_and_is_calibrated_out_of_fold(site):
    task = get_task("icu")
    with duckdb.connect(site.warehouse) as connection:
        warehouse = Warehouse(connection)
        rows = training_rows(warehouse, task)
        covariates = TASK_VIEWS["icu"].feature_sets["covariates"].columns(warehouse.backend)
        cohort = read_cohort(
            warehouse, replace(task, signals=None), rows, {"covariates": covariates}
        )
    risk = Supermodel().fit(cohort).predict(cohort)["risk"]
    assert task.merit(rows, risk) >= 0.70
    assert risk.mean() / rows["event"].mean() == pytest.approx(1, abs=0.1)
