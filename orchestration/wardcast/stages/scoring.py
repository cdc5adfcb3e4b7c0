"""Scoring a task's rows with the version in use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import ibis
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from wardcast.registry import Version
from wardcast.sql import literal
from wardcast.stages.cohorts import SCORING_COLUMNS
from wardcast.stages.engine import Session
from wardcast.stages.reasons import REASONS, leading_reasons
from wardcast.stages.stored_models import StoredModels
from wardcast.stages.warehouse import Warehouse, typed_table
from wardcast.tasks import get_task
from wardcast.tasks.task import Task
from wardcast_features.views import TASK_VIEWS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_BATCH_ROWS = 40_000


def score_rows(session: Session, task_name: str) -> "pa.Table | DuckDBPyRelation | DataFrame":
    """One row per scoring time and trained model."""
    warehouse, task = Warehouse(session), get_task(task_name)
    version = warehouse.scoring_version(task.name)
    if not version:
        return score_schema(task).empty_table()
    rows = TASK_VIEWS[task.name].rows(warehouse.backend).select(SCORING_COLUMNS)
    if warehouse.engine.is_distributed:
        from wardcast.spark.scoring import score_on_executors

        return score_on_executors(warehouse, task, version, rows)
    return _score_changed_patients(warehouse, task, version, rows)


def score_table(stored: StoredModels, rows: pd.DataFrame) -> pa.Table:
    """The scores of some rows, which are in order of stay and time."""
    schema = score_schema(stored.task)
    scored = (scores for batch in _batches(rows) for scores in _score(stored, batch))
    return pa.concat_tables(typed_table(scores, schema) for scores in scored)


def _score_changed_patients(
    warehouse: Warehouse, task: Task, version: Version, rows: ibis.Table
) -> DuckDBPyRelation:
    rows = rows.join(_fingerprints(warehouse, task, version), "patient_id")
    kept = _still_right(warehouse, task, rows)
    if kept is not None:
        rows = rows.anti_join(kept.select("patient_id").distinct(), "patient_id")
    due = rows.order_by("stay_id", "time").execute()
    scored = score_schema(task).empty_table()
    if len(due):
        scored = score_table(StoredModels.load(warehouse, task, version), due)
    connection = warehouse.engine.connection
    new = connection.from_arrow(scored)
    return new if kept is None else connection.sql(kept.compile()).union(new)


def _plan(warehouse: Warehouse, task: Task) -> pd.Series:
    plan = warehouse.table("refresh", "plan")
    return plan.filter(plan.model == f"model.wardcast.{task.name}_scores").execute().iloc[0]


def _fingerprints(warehouse: Warehouse, task: Task, version: Version) -> ibis.Table:
    """For each patient, a hash of all that their scores rest on; null where that is not tracked."""
    shared = [
        f"(select sum(hash(other)) from {table} as other where other.patient_id = own.patient_id)"
        for table in task.cross_patient_tables
    ]
    signature = _plan(warehouse, task)["signature"]
    # A restored version may have the name of another.
    stored_as = f"{version.name} {version.created_at}"
    made_of = ", ".join(["fingerprint", literal(signature), literal(stored_as), *shared])
    fingerprint = f"hash({made_of})" if signature else "null::ubigint"
    return warehouse.backend.sql(
        f"select patient_id, {fingerprint}::varchar as _fingerprint "
        "from refresh.patient_fingerprints as own",
        schema={"patient_id": "string", "_fingerprint": "string"},
    )


def _still_right(warehouse: Warehouse, task: Task, rows: ibis.Table) -> ibis.Table | None:
    """The stored scores of unchanged patients, if this run may build on them."""
    name = f"{task.name}_scores"
    if _plan(warehouse, task)["is_stale"] or not warehouse.has_table("learning", name):
        return None
    stored = warehouse.table("learning", name)
    if stored.columns != tuple(score_schema(task).names):
        return None
    current = rows.select("patient_id", "_fingerprint").distinct()
    return stored.semi_join(current, ["patient_id", "_fingerprint"])


def score_schema(task: Task) -> pa.Schema:
    columns = {
        "patient_id": pa.string(),
        "stay_id": pa.string(),
        "scored_at": pa.timestamp("us"),
        "model": pa.string(),
        "model_version": pa.string(),
        "is_risk": pa.bool_(),
        "is_champion": pa.bool_(),
        "was_trained_on": pa.bool_(),
        "risk": pa.float64(),
        "_fingerprint": pa.string(),
    }
    for rank in range(1, REASONS + 1):
        columns |= {f"reason_{rank}": pa.string(), f"reason_{rank}_value": pa.float64()}
    return pa.schema({**columns, **task.details})


def _batches(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Bounded batches of whole stays, so that a stay's signals are read once."""
    first_row_of_stay = rows.index.to_series().groupby(rows["stay_id"]).transform("min")
    for _, batch in rows.groupby(first_row_of_stay // _BATCH_ROWS):
        yield batch


def _score(stored: StoredModels, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    cohort, predictions = stored.score(rows)
    for name, prediction in predictions.items():
        is_champion = name == stored.version.champion
        parts = [cohort.rows, prediction]
        if is_champion:
            parts.append(leading_reasons(stored.models, name, cohort))
        yield pd.concat(parts, axis=1).assign(
            model=name,
            model_version=stored.version.name,
            is_risk=stored.task.listed(name).is_risk,
            is_champion=is_champion,
            was_trained_on=cohort.rows["patient_id"].isin(stored.folds.keys()),
            _fingerprint=rows["_fingerprint"].to_numpy(),
        )
