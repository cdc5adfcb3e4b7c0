"""Scoring on the executors, a batch of whole stays at a time.

Each batch becomes a small DuckDB warehouse in memory, so the code that scores it is that of a
DuckDB site. Only the stored files leave the driver, and no row comes back to it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import duckdb
import ibis
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from wardcast.registry import Version
from wardcast.settings import Settings
from wardcast.spark.engine import SparkEngine
from wardcast.sql import identifier
from wardcast.stages.scoring import score_schema, score_table
from wardcast.stages.stored_models import StoredModels, models_from, stored_files
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks import get_task
from wardcast.tasks.task import Task
from wardcast_features.engines import registered
from wardcast_features.spark import with_zone
from wardcast_features.views import TASK_VIEWS

_ROWS = "scoring_rows"


@dataclass(frozen=True)
class _Job:
    """All that an executor needs besides its stays."""

    version: Version
    files: dict[str, dict[str, bytes]]
    settings: Settings
    shared_tables: Mapping[str, pa.Table]


def score_on_executors(
    warehouse: Warehouse, task: Task, version: Version, rows: ibis.Table
) -> DataFrame:
    engine = warehouse.engine
    assert isinstance(engine, SparkEngine)
    shared = {}
    views = TASK_VIEWS[task.name].feature_sets
    tables = {
        views[name].table: (warehouse.table("features", views[name].table), views[name].stay_column)
        for name in version.record["features"]
    }
    if task.signals:
        signals = warehouse.table("features", "icu_signals").drop("patient_id")
        is_read = any(task.listed(name).reads_signals for name in version.trained_models)
        tables["icu_signals"] = signals if is_read else signals.limit(0), "icu_stay_id"
        shared["icu_signals_format"] = warehouse.table(
            "features", "icu_signals_format"
        ).to_pyarrow()

    stays = _by_stay(engine, _ROWS, _with_folds(warehouse, version, rows), "stay_id")
    # Without the hint, Spark would send a table that it finds small by way of the driver.
    for name, (table, stay_column) in tables.items():
        stays = stays.join(_by_stay(engine, name, table, stay_column).hint("merge"), "stay", "left")
    job = _Job(version, stored_files(warehouse, version), warehouse.settings, shared)
    score = partial(_score_partition, engine.spark.sparkContext.broadcast(job))
    return stays.drop("stay").mapInArrow(score, from_arrow_schema(score_schema(task)))


def _with_folds(warehouse: Warehouse, version: Version, rows: ibis.Table) -> ibis.Table:
    folds = warehouse.registry.folds(version.name)
    columns = {
        "_patient_id": pa.array(folds.keys(), pa.string()),
        "fold": pa.array(folds.values(), pa.int32()),
    }
    trained_on = registered(warehouse.backend, "wardcast_folds", columns)
    joined = rows.left_join(trained_on, rows["patient_id"] == trained_on["_patient_id"])
    return joined.drop("_patient_id")


def _by_stay(engine: SparkEngine, name: str, table: ibis.Table, stay_column: str) -> DataFrame:
    """One row per stay, with all of its rows in a list. Such tables join without more shuffles."""
    rows = engine.backend.frame(table).repartition(stay_column)
    return rows.groupBy(sql.col(stay_column).alias("stay")).agg(
        sql.collect_list(sql.struct("*")).alias(name)
    )


def _score_partition(
    broadcast: Broadcast[_Job], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    job = broadcast.value
    task = get_task(job.version.task)
    models = models_from(task, job.files)
    for stays in batches:
        tables = {
            name: with_zone(pa.Table.from_struct_array(stays[name].flatten()), None)
            for name in stays.schema.names
        }
        rows = tables.pop(_ROWS).to_pandas().sort_values(["stay_id", "time"], ignore_index=True)
        folds = rows.dropna(subset="fold").set_index("patient_id")["fold"].astype(int).to_dict()
        with _in_memory({**tables, **job.shared_tables}) as connection:
            warehouse = Warehouse(connection)
            warehouse.settings = job.settings
            stored = StoredModels(warehouse, task, job.version, models, folds)
            scores = score_table(stored, rows)
        yield from with_zone(scores, "UTC").to_batches()


def _in_memory(features: Mapping[str, pa.Table]) -> duckdb.DuckDBPyConnection:
    # Spark gives a task one core.
    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    connection.execute("create schema features")
    for name, table in features.items():
        connection.register("given", table)
        connection.execute(f"create table features.{identifier(name)} as from given")
    connection.unregister("given")
    return connection
