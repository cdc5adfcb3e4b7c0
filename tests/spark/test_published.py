"""What a Spark site scores and publishes, against a DuckDB site with the same feed and models."""

import os
import re

import duckdb
import pandas as pd
import pytest

from tests.sites import query

_MODELS = {
    "icu": {"lmcr", "cnn", "deep_lmcr", "xgboost", "ensemble"},
    "cdi": {"static", "dynamic", "temporal", "crest", "lasso", "xgboost"},
}


def _arrow(site, relation):
    with duckdb.connect(site.warehouse, read_only=True) as connection:
        return connection.table(relation).to_arrow_table()


@pytest.mark.parametrize("task", _MODELS)
def test_one_stored_version_gives_the_same_scores_and_reasons(task, duckdb_site, read_spark):
    ours, theirs = (
        scores.set_index(["model", "stay_id", "scored_at"]).sort_index()
        for scores in (
            read_spark(f"learning.{task}_scores").to_pandas(),
            _arrow(duckdb_site, f"learning.{task}_scores").to_pandas(),
        )
    )
    assert set(ours["risk"].dropna().index.get_level_values("model")) == _MODELS[task]
    pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=1e-5)


@pytest.mark.parametrize(
    "rows",
    [
        "select admission_id, has_alert, icu_risk, cdi_risk from marts.worklist",
        "select task, stay_id, scored_at, is_prospective, risk from marts.issued_scores",
        "select task, model, split, metric, estimate, lower, upper from marts.model_performance",
        "select task, model, threshold, alerts, median_lead_hours from marts.alert_thresholds",
        "select source_table, finding, row_count from marts.data_quality",
        "from marts.infection_rates",
    ],
)
def test_the_publications_agree(rows, duckdb_site, spark_site):
    ours, theirs = (
        query(site, f"{rows} order by all", published=True) for site in (spark_site, duckdb_site)
    )
    assert len(theirs) > 0
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=0, atol=1e-5)


def test_every_mart_and_page_is_published_and_large_features_stay_in_spark(duckdb_site, spark_site):
    listed = "select schema_name || '.' || table_name as name from duckdb_tables()"
    ours, theirs = (
        set(query(site, listed, published=True)["name"]) for site in (spark_site, duckdb_site)
    )
    assert {n for n in ours if n.startswith("marts.")} == {n for n in theirs if "marts." in n}
    in_spark = query(spark_site, "from features.spark_tables", published=True)["name"]
    assert set("features." + in_spark) == {n for n in theirs if n.startswith("features.")}
    assert "features.icu_signals" not in ours
    pages = [
        {page.name for page in site.published.glob("*.html")} for site in (spark_site, duckdb_site)
    ]
    assert "index.html" in pages[0]
    assert pages[0] == pages[1]


def test_the_worklist_draws_the_same_vital_signs(duckdb_site, spark_site):
    ours, theirs = (
        re.findall(r'"tenths": ?\[[^]]+\]', (site.published / "index.html").read_text())
        for site in (spark_site, duckdb_site)
    )
    assert ours
    assert ours == theirs


def test_spark_s_files_are_private(spark_site):
    paths = list((spark_site.folder / "spark").rglob("*"))
    assert paths
    assert not [path for path in paths if path.stat().st_mode & 0o077]


@pytest.mark.skipif("WARDCAST_TEST_CLUSTER" not in os.environ, reason="Set WARDCAST_TEST_CLUSTER.")
@pytest.mark.parametrize("worker", ["worker1", "worker2"])
def test_each_worker_of_the_cluster_ran_tasks(worker, spark_site, engines_folder):
    logs = (engines_folder / "cluster" / worker).glob("app-*/*/stderr")
    assert any("Finished task" in log.read_text() for log in logs)
