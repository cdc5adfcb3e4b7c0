"""Fitting a stored version's risks to this site's rate of infection, without refitting it."""

from dataclasses import asdict, replace
from datetime import datetime

from wardcast.errors import WardcastError
from wardcast.stages.cohorts import training_folds, training_rows
from wardcast.stages.definitions import why_unusable
from wardcast.stages.engine import Session
from wardcast.stages.stored_models import StoredModels
from wardcast.stages.training import require_events
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks import get_task
from wardcast_models.calibration import Calibrator, log_odds
from wardcast_models.cohort import UNSEEN
from wardcast_models.risk_model import NotTrainableError


def recalibrate(session: Session, task_name: str, since: datetime | None) -> str:
    """Store and use a copy of the version in use, calibrated on this site's training patients."""
    warehouse, task = Warehouse(session), get_task(task_name)
    registry = warehouse.registry
    active = registry.active(task.name)
    if not active or not warehouse.has_table("features", "patient_splits"):
        raise WardcastError(f"Recalibration needs a {task.name} model in use, and a `dbt run`.")
    if reason := why_unusable(warehouse, task, active):
        raise WardcastError(f"The stored model {active.name} cannot score: {reason}.")
    rows = training_rows(warehouse, task, since)
    try:
        require_events(rows, warehouse.settings["min_training_events"])
    except NotTrainableError as error:
        raise WardcastError(str(error)) from None

    as_trained = replace(active, record={**active.record, "recalibration": {}})
    stored = StoredModels.load(warehouse, task, as_trained)
    _, predictions = stored.score(rows)
    event, weight = rows["event"].to_numpy(bool), rows["weight"].to_numpy()
    calibrators = {
        name: asdict(Calibrator.fit(log_odds(prediction["risk"].to_numpy()), event, weight))
        for name, prediction in predictions.items()
        if task.listed(name).is_risk
    }
    record = {
        **active.record,
        "origin": f"recalibrated from {active.name}",
        "recalibration": calibrators,
        "data": {**active.record["data"], "as_of": str(warehouse.as_of)},
    }
    files = {name: registry.files(active.name, name) for name in active.trained_models}
    # Patients who calibrate the risks are no longer fit to test them.
    folds = dict.fromkeys(training_folds(warehouse, task), UNSEEN) | stored.folds
    return registry.add(replace(active, record=record, files=files), folds, "recalibrated")
