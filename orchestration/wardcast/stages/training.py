"""Training a task's models when there are none, or when the site asks."""

import logging
from dataclasses import replace
from importlib.metadata import version as installed_version
from typing import Any

import pandas as pd
import pyarrow as pa

from wardcast.errors import WardcastError
from wardcast.registry import Version, as_finding_files
from wardcast.stages.cohorts import (
    SCORING_COLUMNS,
    feature_names,
    read_cohort,
    training_folds,
    training_rows,
)
from wardcast.stages.definitions import meanings, why_unusable
from wardcast.stages.engine import Session
from wardcast.stages.stored_models import StoredModels, checked_prediction
from wardcast.stages.warehouse import Warehouse, typed_table
from wardcast.tasks import get_task
from wardcast.tasks.task import Task
from wardcast_models.risk_model import NotTrainableError

_log = logging.getLogger("wardcast")

_STATUS = {
    "task": pa.string(),
    "model": pa.string(),
    "model_version": pa.string(),
    "is_trained": pa.bool_(),
    "is_risk": pa.bool_(),
    "is_champion": pa.bool_(),
    "trained_as_of": pa.timestamp("us"),
    "reason": pa.string(),
    # Scores are made again when this table changes, and a restored version may reuse a name.
    "stored_at": pa.timestamp("us"),
}


def train_if_needed(session: Session, task_name: str) -> pa.Table:
    """Leave the task with a usable version if its data allows, and say where each model stands."""
    warehouse, task = Warehouse(session), get_task(task_name)
    active = warehouse.registry.active(task.name)
    if warehouse.is_empty_run:
        return pa.schema(_STATUS).empty_table()
    unusable = why_unusable(warehouse, task, active) if active else None
    shortage = None
    if not active or warehouse.settings["retrain"]:
        try:
            _train(warehouse, task, incumbent=None if unusable else active)
            active, unusable = warehouse.registry.active(task.name), None
        except NotTrainableError as error:
            shortage = str(error)
            _log.warning("No %s model was trained. %s", task.name, shortage)
    if active and unusable:
        raise WardcastError(
            f"The stored model {active.name} cannot score: {unusable}. Undo that change, or train "
            "anew with `dbt run --vars '{retrain: true}'`."
        )
    return typed_table(_status(task, active, shortage), _STATUS)


def _train(warehouse: Warehouse, task: Task, incumbent: Version | None) -> None:
    rows = training_rows(warehouse, task)
    require_events(rows, warehouse.settings["min_training_events"])
    version = _fit(warehouse, task, rows)
    merit = version.record["models"][version.champion]["merit"]
    reason: str | None = "no usable version was in place"
    if incumbent:
        _, predictions = StoredModels.load(warehouse, task, incumbent).score(rows)
        to_beat = task.merit(rows, predictions[incumbent.champion]["risk"])
        comparison = f"{merit:.4f} against {to_beat:.4f} for {incumbent.name} on the same rows"
        version = replace(version, record={**version.record, "comparison": comparison})
        # Stored models round their numbers, which must not count as a difference.
        reason = f"retrained: {comparison}" if merit >= to_beat - 1e-6 else None
    folds = training_folds(warehouse, task)
    name = warehouse.registry.add(version, folds, activate_because=reason)
    _log.info("Stored %s %s.", name, "and put it in use" if reason else "as a challenger")


def require_events(rows: pd.DataFrame, least: int) -> None:
    cases = rows[rows["event"].astype(bool)]
    if (patients := cases["patient_id"].nunique()) < least:
        raise NotTrainableError(
            f"Too few events: {patients} training patients have a settled infection, and the "
            f"setting min_training_events asks for {least}."
        )
    if cases["fold"].nunique() < max(3, rows["fold"].nunique()):
        raise NotTrainableError("Too few events: a training fold has no infection.")


def _fit(warehouse: Warehouse, task: Task, rows: pd.DataFrame) -> Version:
    features = feature_names(warehouse, task)
    cohort = read_cohort(warehouse, task, rows, features)
    outcomes: dict[str, dict[str, Any]] = {}
    files = {}
    for listed in task.models:
        try:
            if absent := [name for name in listed.needs if name not in files]:
                raise NotTrainableError(f"It needs {absent[0]}, which was not trained.")
            _log.info("Training %s %s on %d rows.", task.name, listed.name, len(rows))
            model = listed.learner.from_settings(warehouse.settings).fit(cohort)
        except NotTrainableError as error:
            outcomes[listed.name] = {"reason": str(error)}
            continue
        blinded = replace(cohort, rows=rows[[*SCORING_COLUMNS, "fold"]])
        risk = checked_prediction(task, listed.name, model, blinded)["risk"]
        cohort = cohort.with_score(listed.name, risk)
        outcomes[listed.name] = {"merit": task.merit(rows, risk)} if listed.is_risk else {}
        files[listed.name] = model.to_files() | as_finding_files(model.tables())
    merits = {name: outcome["merit"] for name, outcome in outcomes.items() if "merit" in outcome}
    if not merits:
        raise NotTrainableError(outcomes[task.models[0].name]["reason"])
    record = {
        "origin": "trained",
        "models": outcomes,
        "features": features,
        "meanings": meanings(warehouse, task, files),
        "data": _describe(warehouse, rows),
        "settings": {
            name: value for name, value in warehouse.settings.items() if not name.endswith("_path")
        },
        "code_version": installed_version("wardcast"),
    }
    return Version(task.name, max(merits, key=merits.__getitem__), record, files=files)


def _describe(warehouse: Warehouse, rows: pd.DataFrame) -> dict[str, Any]:
    return {
        "as_of": str(warehouse.as_of),
        "is_simulated": bool(warehouse.table("marts", "site").is_simulated.any().execute()),
        "patients": rows["patient_id"].nunique(),
        "rows": round(rows["weight"].sum()),
        "event_rows": int(rows["event"].sum()),
    }


def _status(task: Task, active: Version | None, shortage: str | None) -> pd.DataFrame:
    statuses = []
    for listed in task.models:
        reason = shortage
        if active:
            newer = {"reason": "It is newer than the stored version; retrain to add it."}
            reason = active.record["models"].get(listed.name, newer).get("reason")
        statuses.append(
            {
                "task": task.name,
                "model": listed.name,
                "model_version": active.name if active and not reason else None,
                "is_trained": not reason,
                "is_risk": listed.is_risk,
                "is_champion": bool(active and active.champion == listed.name),
                "trained_as_of": pd.Timestamp(active.record["data"]["as_of"]) if active else None,
                "reason": reason,
                "stored_at": active.created_at if active else None,
            }
        )
    return pd.DataFrame(statuses)
