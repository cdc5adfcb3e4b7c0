"""Scoring a task's rows with the version in use."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from wardcast.stages.cohorts import SCORING_COLUMNS
from wardcast.stages.reasons import REASONS, leading_reasons
from wardcast.stages.stored_models import StoredModels
from wardcast.stages.warehouse import Warehouse, typed_table
from wardcast.tasks import get_task
from wardcast.tasks.task import Task
from wardcast_features.views import TASK_VIEWS
from wardcast_models.cohort import UNSEEN

_BATCH_ROWS = 40_000


def score_rows(session: DuckDBPyConnection, task_name: str) -> pa.Table:
    """One row per scoring time and trained model. Empty where no model is trained."""
    warehouse, task = Warehouse(session), get_task(task_name)
    schema = _schema(task)
    scored = [schema.empty_table()]
    if version := warehouse.registry.active(task.name):
        rows = TASK_VIEWS[task.name].rows(warehouse.backend).select(SCORING_COLUMNS)
        stored = StoredModels.load(warehouse, task, version)
        for batch in _batches(rows.order_by("stay_id", "time").execute()):
            scored += [typed_table(scores, schema) for scores in _score(stored, batch)]
    return pa.concat_tables(scored)


def _schema(task: Task) -> pa.Schema:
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
            was_trained_on=cohort.folds != UNSEEN,
        )
