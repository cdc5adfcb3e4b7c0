"""A registered version, loaded and ready to score."""

from dataclasses import dataclass

import pandas as pd

from wardcast.errors import WardcastError
from wardcast.registry import Version
from wardcast.stages.cohorts import for_scoring, read_cohort
from wardcast.stages.warehouse import Warehouse
from wardcast.tasks.task import Task
from wardcast_models.calibration import Calibrator, log_odds
from wardcast_models.cohort import Cohort
from wardcast_models.risk_model import RiskModel


@dataclass(frozen=True)
class StoredModels:
    warehouse: Warehouse
    task: Task
    version: Version
    models: dict[str, RiskModel]
    folds: dict[str, int]

    @classmethod
    def load(cls, warehouse: Warehouse, task: Task, version: Version) -> "StoredModels":
        models = models_from(task, stored_files(warehouse, version))
        return cls(warehouse, task, version, models, warehouse.registry.folds(version.name))

    def score(self, rows: pd.DataFrame) -> tuple[Cohort, dict[str, pd.DataFrame]]:
        """The rows' cohort, and each model's prediction for it."""
        cohort = read_cohort(
            self.warehouse,
            self.task,
            for_scoring(rows, self.folds),
            self.version.record["features"],
        )
        predictions = {}
        for name, model in self.models.items():
            prediction = checked_prediction(self.task, name, model, cohort)
            # Later models were trained on this score as it was before any recalibration.
            cohort = cohort.with_score(name, prediction["risk"])
            if fitted := self.version.record.get("recalibration", {}).get(name):
                risk = Calibrator(**fitted).risk(log_odds(prediction["risk"].to_numpy()))
                prediction = prediction.assign(risk=risk)
            predictions[name] = prediction
        return cohort, predictions


def stored_files(warehouse: Warehouse, version: Version) -> dict[str, dict[str, bytes]]:
    return {name: warehouse.registry.files(version.name, name) for name in version.trained_models}


def models_from(task: Task, files: dict[str, dict[str, bytes]]) -> dict[str, RiskModel]:
    return {name: task.listed(name).learner.from_files(own) for name, own in files.items()}


def checked_prediction(task: Task, name: str, model: RiskModel, cohort: Cohort) -> pd.DataFrame:
    prediction = model.predict(cohort).reset_index(drop=True)
    if task.listed(name).is_risk and not prediction["risk"].between(0, 1).all():
        raise WardcastError(f"The model {name} gave a risk outside 0 to 1, so nothing is scored.")
    return prediction
