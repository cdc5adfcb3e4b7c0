"""Findings on the vital-sign network: classes of salient intervals, examples and comparisons."""

import logging

import numpy as np
import pandas as pd
import pyarrow as pa
from ibis import _

from wardcast.stages.cohorts import SCORING_COLUMNS, for_scoring, read_cohort, training_rows
from wardcast.stages.engine import Session
from wardcast.stages.findings import stored_findings
from wardcast.stages.warehouse import Warehouse, typed_table
from wardcast.tasks.icu import TASK
from wardcast_features.views import TASK_VIEWS
from wardcast_models.cohort import Cohort
from wardcast_models.network.class_tests import CLASS_COLUMNS
from wardcast_models.network.inputs import VITAL_SIGNS
from wardcast_models.network.model import VitalSignNetwork
from wardcast_models.network.saliency import Explained
from wardcast_models.network.study import compare_learners, day_networks
from wardcast_models.risk_model import NotTrainableError

_log = logging.getLogger("wardcast")

_EXAMPLES_PER_OUTCOME = 3
_TEXT, _REAL = pa.string(), pa.float64()
_CLASSES = pa.schema([("network", _TEXT), *CLASS_COLUMNS, ("reason", _TEXT)])
_COMPARISON = {"model": _TEXT, "metric": _TEXT, "estimate": _REAL, "lower": _REAL, "upper": _REAL}
_EXAMPLES = {
    "example": pa.int64(),
    "precedes_infection": pa.bool_(),
    "hours_before_landmark": _REAL,
    "saliency": _REAL,
    "is_salient": pa.bool_(),
    **dict.fromkeys(VITAL_SIGNS, _REAL),
}


def salient_classes(session: Session) -> pa.Table:
    """The class table of the network in use and, in the study, those of the single days."""
    warehouse = Warehouse(session)
    in_use = stored_findings(session, TASK.name, "salient_classes", CLASS_COLUMNS).to_pandas()
    tables = [in_use.assign(network="cnn")]
    if cohort := _study_cohort(warehouse):
        tables.append(day_networks(cohort, warehouse.settings))
    return pa.concat_tables(typed_table(table, _CLASSES) for table in tables)


def comparison(session: Session) -> pa.Table:
    warehouse, table = Warehouse(session), pd.DataFrame()
    if cohort := _study_cohort(warehouse):
        try:
            table = compare_learners(cohort, warehouse.settings)
        except NotTrainableError as error:
            _log.warning("The network was compared with no other learner. %s", error)
    return typed_table(table, _COMPARISON)


def _study_cohort(warehouse: Warehouse) -> Cohort | None:
    if not warehouse.settings["network_study"]:
        return None
    return read_cohort(warehouse, TASK, training_rows(warehouse, TASK), features={})


def example_maps(session: Session) -> pa.Table:
    """The maps of the highest scores that an infection followed, and that none followed."""
    warehouse, frames = Warehouse(session), []
    version = warehouse.scoring_version(TASK.name)
    if version and "cnn" in version.trained_models:
        network = VitalSignNetwork.from_files(warehouse.registry.files(version.name, "cnn"))
        rows = _highest_scores(warehouse)
        blinded = for_scoring(rows, warehouse.registry.folds(version.name))
        batches = network.explain(read_cohort(warehouse, TASK, blinded, features={}))
        frames = [_bins(batch, rows) for batch in batches]
    return typed_table(pd.concat(frames) if frames else pd.DataFrame(), _EXAMPLES)


def _highest_scores(warehouse: Warehouse) -> pd.DataFrame:
    scores = warehouse.table("learning", "icu_scores").filter(_.model == "cnn", _.has_signals)
    labelled = TASK_VIEWS[TASK.name].rows(warehouse.backend).filter(_.is_labelled)
    rows = labelled.join(scores, ["patient_id", "stay_id", "scored_at"])
    ranked = rows.select(*SCORING_COLUMNS, "event", "risk").order_by(
        _.event.desc(), _.risk.desc(), "stay_id", "time"
    )
    highest = ranked.execute().drop_duplicates("patient_id")
    return highest.groupby("event").head(_EXAMPLES_PER_OUTCOME).reset_index(drop=True)


def _bins(batch: Explained, rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each window and bin, with nothing that says whose window it is, or when."""
    window, position = np.indices(batch.maps.shape).reshape(2, -1)
    row = batch.rows[window]
    ends = (batch.first_bins[window] + position + 1) * (batch.bin_minutes / 60)
    start, end = batch.hours(batch.salient_starts)
    readings = pd.DataFrame(batch.readings[window, position], columns=list(batch.channels))
    return readings.assign(
        example=row + 1,
        precedes_infection=rows["event"].to_numpy(bool)[row],
        hours_before_landmark=(rows["time"].to_numpy(float)[row] - ends).round(6),
        saliency=batch.maps.ravel(),
        is_salient=(ends > start[window]) & (ends <= end[window]),
    )
