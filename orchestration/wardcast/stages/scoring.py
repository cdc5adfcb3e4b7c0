"""Scoring a task's rows with the version in use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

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


def score_rows(session: Session, task_name: str) -> "pa.Table | DataFrame":
    """One row per scoring time and trained model."""
    warehouse, task = Warehouse(session), get_task(task_name)
    version = warehouse.scoring_version(task.name)
    if not version:
        return score_schema(task).empty_table()
    rows = TASK_VIEWS[task.name].rows(warehouse.backend).select(SCORING_COLUMNS)
    if warehouse.engine.is_distributed:
        from wardcast.spark.scoring import score_on_executors

        return score_on_executors(warehouse, task, version, rows)
    # The `refreshed` materialization names the patients to score, unless it wants them all.
    if warehouse.has_table("refresh", due := f"due_{task.name}_scores"):
        rows = rows.semi_join(warehouse.table("refresh", due), "patient_id")
    frame = rows.order_by("stay_id", "time").execute()
    if frame.empty:
        return score_schema(task).empty_table()
    return score_table(StoredModels.load(warehouse, task, version), frame)


def score_table(stored: StoredModels, rows: pd.DataFrame) -> pa.Table:
    """The scores of some rows, which are in order of stay and time."""
    schema = score_schema(stored.task)
    scored = (scores for batch in _batches(rows) for scores in _score(stored, batch))
    return pa.concat_tables(typed_table(scores, schema) for scores in scored)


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
        )
