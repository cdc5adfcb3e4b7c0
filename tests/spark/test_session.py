"""Loading, sampling, scoring and the feature store, on one local session in this process."""

import json
from contextlib import ExitStack
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from pyspark.sql.classic.dataframe import DataFrame

from tests.sites import copy_site, query, wardcast
from tests.spark.sites import QUICK_PROPERTIES
from wardcast.errors import WardcastError
from wardcast.loading import load_sources
from wardcast.loading.tables import Table
from wardcast.operations.session import open_warehouse
from wardcast.registry import Registry
from wardcast.settings import default_settings
from wardcast.spark.inputs import origins, read_table
from wardcast.spark.session import open_spark
from wardcast.stages.cohorts import feature_names, read_cohort, training_folds, training_rows
from wardcast.stages.scoring import score_rows
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks import TASK_NAMES, get_task
from wardcast_features import FeatureStore
from wardcast_features.spark import with_zone
from wardcast_models.network.model import VitalSignNetwork

NOON = datetime(2024, 3, 31, 12)


@pytest.fixture(scope="module")
def site(spark_site, tmp_path_factory):
    copy = copy_site(spark_site, tmp_path_factory.mktemp("session") / "site")
    config = {"master": "local[1]", "properties": QUICK_PROPERTIES}
    copy.spark_file.write_text(yaml.safe_dump(config))
    return copy


@pytest.fixture(scope="module")
def opened():
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="module")
def engine(site, opened):
    return opened.enter_context(open_spark(site, opened.enter_context(open_warehouse(site))))


@pytest.fixture(scope="module")
def contract(spark_site):
    manifest = json.loads((spark_site.folder / "target" / "manifest.json").read_bytes())
    nodes = manifest["sources"].values()
    return {node["name"]: node for node in nodes if node["source_name"] == "contract"}


def _write(folder, name, **columns):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), folder / name)


def _in_order(rows):
    return sorted(rows.to_pylist(), key=repr)


def test_executors_read_parquet_as_the_duckdb_loader_does(engine, site, contract, tmp_path):
    data = tmp_path / "St Mary's {feed} [1] 50%+"
    _write(data, "patients.parquet", PatientId=[7.0, 7.5, np.nan], birth_date=[NOON, None, NOON])
    _write(
        data,
        "admissions/day 1+[a].parquet",
        admission_id=[" a\xa0", "NULL", "NA"],
        patient_id=[7, 8, None],
        admitted_at=[date(2024, 3, 31), None, date(2024, 1, 1)],
        died=["Yes", "perhaps", "n/a"],
        insurance=["NA", "", "nan "],
    )
    _write(
        data,
        "admissions/year=2024/day2.parquet",
        **{"Admission ID": ["b", "c"], "patient_id": ["007", "gone"], "died": [1.0, 2.0]},
        admitted_at=[NOON.replace(tzinfo=UTC), datetime(2024, 1, 1, 0, 0, 0, 1, UTC)],
        discharged_at=[None, None],
    )
    stays = {"admission_id": ["a", "b", "c"], "unit": ["ICU"] * 3, "entered_at": [NOON] * 3}
    _write(data, "unit_stays.parquet", **stays, is_icu=[1, 0, 2])
    _write(
        data,
        "monitor_vitals.parquet",
        patient_id=["7", "7", "gone"],
        observed_at=[datetime(2024, 3, 31, 2, 30), datetime(1890, 1, 1), NOON],
        heart_rate=pa.array([np.inf, np.nan, 80.1], pa.float32()),
        spo2=[Decimal("97.5"), None, Decimal(90)],
    )
    settings = default_settings() | {"data_path": str(data), "timezone": "Europe/Amsterdam"}
    tables = [Table.from_node(node, forgets=True) for node in contract.values()]
    found = origins(tables, {}, settings)
    assert len(found) == 4
    with duckdb.connect() as connection:
        Registry(connection).prepare([])
        connection.execute(
            "insert into registry.forgotten values (sha256('gone')), (sha256('admission:c'))"
        )
        engine.write("registry.forgotten", connection.sql("from registry.forgotten"))
        load_sources(connection, site, settings, list(contract.values()))
        for table, origin in found.items():
            rows, missing = read_table(engine.spark, table, origin, settings)
            ours = with_zone(rows.toArrow(), None)
            assert _in_order(ours) == _in_order(connection.table(table.relation).to_arrow_table())
            assert "gone" not in str(ours.to_pylist())
            summary = "select missing_columns from raw.input_tables where source_table = ?"
            assert connection.execute(summary, [table.name]).fetchall() == [(", ".join(missing),)]


def test_a_table_of_a_catalog_is_read_by_its_name(engine, contract):
    table = Table.from_node(contract["monitor_vitals"], forgets=False)
    settings = default_settings() | {"timezone": "Europe/Amsterdam"}
    view = "create or replace temp view lake as select 'p' as patient_id, {} as observed_at"
    engine.spark.sql(view.format("timestamp '2024-03-31 10:00:00Z'"))
    rows, _ = read_table(engine.spark, table, "lake", settings)
    assert with_zone(rows.toArrow(), None)["observed_at"].to_pylist() == [NOON]
    engine.spark.sql(view.format("'31/03/2024'"))
    with pytest.raises(WardcastError, match="observed_at is not stored as a time"):
        read_table(engine.spark, table, "lake", settings)
    with pytest.raises(WardcastError, match="unreadable table"):
        read_table(engine.spark, table, "no_such_table", settings)


def test_a_new_session_has_the_tables_and_views_of_the_last(engine, duckdb_site):
    expected = query(duckdb_site, "select count(*) as n from learning.judged_scores")["n"][0]
    assert engine.table("learning", "judged_scores").count().execute() == expected > 0


@pytest.mark.parametrize("name", TASK_NAMES)
def test_training_reads_the_same_bounded_sample_on_both_engines(name, engine, duckdb_site):
    task, cohorts, folds = get_task(name), [], []
    with duckdb.connect(duckdb_site.warehouse, read_only=True) as connection:
        every = training_rows(Warehouse(connection), task)
        limit = len(every) // 2
        for warehouse in (Warehouse(engine), Warehouse(connection)):
            warehouse.settings = {**warehouse.settings, f"{name}_max_training_rows": limit}
            rows = training_rows(warehouse, task)
            cohort = read_cohort(warehouse, task, rows, feature_names(warehouse, task))
            signals = dict(cohort.signals.stays(list(rows["stay_id"]))) if cohort.signals else {}
            cohorts.append((pd.concat([rows, *cohort.features.values()], axis=1), signals))
            folds.append(training_folds(warehouse, task))
    (ours, our_signals), (theirs, their_signals) = cohorts
    assert limit / 2 < len(ours) <= limit
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)
    assert bool(our_signals) == (name == "icu")
    np.testing.assert_equal(our_signals, their_signals)
    assert folds[0] == folds[1]
    assert set(ours["patient_id"]) < set(every["patient_id"]) == folds[0].keys()


def test_scoring_runs_on_executors_and_brings_no_row_to_the_driver(engine, read_spark, monkeypatch):
    fetched = []

    def counted(frame, to_arrow=DataFrame.toArrow):
        fetched.append((rows := to_arrow(frame)).num_rows)
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(DataFrame, "toArrow", counted)
        for name in ("collect", "toPandas", "toLocalIterator"):
            patch.setattr(DataFrame, name, None)
        patch.setattr(VitalSignNetwork, "predict", None)
        engine.spark.conf.set("spark.sql.shuffle.partitions", "3")
        engine.spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "7")
        engine.write("learning.again", score_rows(engine, "icu"))
    engine.spark.conf.set("spark.sql.shuffle.partitions", "1")
    engine.spark.conf.unset("spark.sql.execution.arrow.maxRecordsPerBatch")
    # The settings, whether the run is empty, and the width of a bin.
    assert fetched == [1, 1, 1]
    again, first = (
        scores.to_pandas().set_index(["model", "stay_id", "scored_at"])["risk"].sort_index()
        for scores in (
            engine.table("learning", "again").to_pyarrow(),
            read_spark("learning.icu_scores"),
        )
    )
    assert again["cnn"].notna().any()
    pd.testing.assert_series_equal(again, first, rtol=0, atol=1e-5)


def test_the_feature_store_gives_the_same_answers(engine, spark_site, duckdb_site):
    ours, theirs = FeatureStore(spark_site.folder, engine.spark), FeatureStore(duckdb_site.folder)
    catalog = theirs.list_features()
    pd.testing.assert_frame_equal(ours.list_features(), catalog, check_dtype=False)
    names = list(
        catalog.groupby(["task", "feature_set"], dropna=False).sample(2, random_state=0).index
    )
    names += ["heart_rate"]
    times = (
        "select patient_id, scored_at as event_timestamp from learning.scoring_times order by all"
    )
    requests = query(duckdb_site, times)
    minutes = np.random.default_rng(0).choice([0, -1, 1, 500, 3000], len(requests))
    requests["event_timestamp"] += pd.to_timedelta(minutes, "min")
    for ask in (
        lambda store: store.historical_features(requests, names),
        lambda store: store.latest_features("heart_rate"),
        lambda store: store.training_matrix("icu", "test").features,
        lambda store: store.table("patient_splits").order_by("patient_id").execute(),
    ):
        expected = ask(theirs)
        assert expected.iloc[:, -1].notna().any() or "split" in expected
        pd.testing.assert_frame_equal(ask(ours), expected, check_dtype=False)


def test_forgetting_a_patient_leaves_no_file_of_spark_s_and_no_published_row(site, opened):
    opened.close()
    scores = "select patient_id from marts.cdi_risk order by all"
    patient = query(site, scores, published=True)["patient_id"][0]
    assert list((site.folder / "spark").rglob("*.parquet"))
    assert "wardcast run" in wardcast("forget", patient, "--site", site.folder)
    assert not list((site.folder / "spark").iterdir())
    left = set(query(site, scores, published=True)["patient_id"])
    assert left
    assert patient not in left
    assert len(site.forgotten()) > 1
