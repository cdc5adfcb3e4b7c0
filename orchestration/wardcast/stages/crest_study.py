"""Running the CREST paper's experiments on the rows of the daily feature tables."""

import logging
from dataclasses import replace

import pandas as pd
import pyarrow as pa
from ibis import _

from wardcast.stages.cohorts import feature_names, read_cohort
from wardcast.stages.engine import Session
from wardcast.stages.warehouse import Warehouse, typed_table
from wardcast.tasks import get_task
from wardcast_models.cohort import UNSEEN, Cohort
from wardcast_models.crest.study import run_study
from wardcast_models.risk_model import NotTrainableError

_log = logging.getLogger("wardcast")

_DAYS_AHEAD = range(1, 6)
_FIRST_SCORED_DAY = 2
# At the start of day 6, the five most recent days are the first five.
_DAY_AFTER_FIRST_FIVE = 6

_RESULTS = {
    **dict.fromkeys(["result", "model", "learner", "alignment", "parameter"], pa.string()),
    **dict.fromkeys(["days_ahead", "value"], pa.int64()),
    **dict.fromkeys(["auc", "precision", "recall", "f1"], pa.float64()),
    **dict.fromkeys(["false_positive_rate", "true_positive_rate"], pa.float64()),
    "is_chosen": pa.bool_(),
}


def study_results(session: Session) -> pa.Table:
    """All of the study's tables in one. It is empty if the study is off or has too few cases."""
    warehouse = Warehouse(session)
    results = {"": pd.DataFrame()}
    if warehouse.settings["crest_study"]:
        try:
            results = run_study(*study_cohorts(warehouse))
        except NotTrainableError as error:
            _log.warning("The CREST study was not run. %s", error)
    return pa.concat_tables(
        typed_table(frame.assign(result=name), _RESULTS) for name, frame in results.items()
    )


def study_cohorts(warehouse: Warehouse) -> tuple[dict[int, Cohort], Cohort]:
    """The sample as cut for each lead time, and as cut after its first five days."""
    task, sample = get_task("cdi"), _sample(warehouse)
    if sample.empty:
        raise NotTrainableError("No admission has its first positive specimen after day 5.")
    names = feature_names(warehouse, task)

    def read(hospital_day: pd.Series | int, *sets: str) -> Cohort:
        days_later = pd.to_timedelta(hospital_day - _FIRST_SCORED_DAY, unit="D")
        rows = sample.assign(time=hospital_day, scored_at=sample["scored_at"] + days_later)
        return read_cohort(warehouse, task, rows, {name: names[name] for name in sets})

    at_admission = read(_FIRST_SCORED_DAY, "static").features

    def cut_at(hospital_day: pd.Series | int) -> Cohort:
        cohort = read(hospital_day, "aligned", "synopsis")
        return replace(cohort, features={**at_admission, **cohort.features})

    by_days_ahead = {
        days: cut_at(sample["index_day"] - (days - 1) * sample["event"]) for days in _DAYS_AHEAD
    }
    return by_days_ahead, cut_at(_DAY_AFTER_FIRST_FIVE)


def _sample(warehouse: Warehouse) -> pd.DataFrame:
    """The cases and controls, each with its first scoring time."""
    first_days = warehouse.table("features", "cdi_days").filter(_.hospital_day == _FIRST_SCORED_DAY)
    sample = (
        warehouse.table("marts", "crest_study_cohort")
        .filter(_.split.notnull())
        .join(first_days.select("admission_id", "scored_at"), "admission_id")
        .select(
            "patient_id",
            "scored_at",
            "index_day",
            stay_id=_.admission_id,
            event=_.study_group == "case",
            fold=_.fold.fill_null(UNSEEN),
            weight=1.0,
        )
    )
    return sample.order_by("stay_id").execute()
