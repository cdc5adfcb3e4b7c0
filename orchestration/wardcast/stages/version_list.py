"""The registry's versions, as a table to publish."""

import pyarrow as pa

from wardcast.operations.versions import describe_versions
from wardcast.stages.engine import Session
from wardcast.stages.warehouse import Warehouse, typed_table

_COLUMNS = {
    "task": pa.string(),
    "model_version": pa.string(),
    "state": pa.string(),
    "origin": pa.string(),
    "created_at": pa.timestamp("us"),
    "champion": pa.string(),
    "champion_auroc": pa.float64(),
    "comparison": pa.string(),
    "data_as_of": pa.timestamp("us"),
    "is_simulated": pa.bool_(),
    "training_patients": pa.int64(),
    "training_rows": pa.int64(),
    "training_event_rows": pa.int64(),
    "code_version": pa.string(),
    "seed": pa.int64(),
    "settings": pa.string(),
}


def model_versions(session: Session) -> pa.Table:
    return typed_table(describe_versions(Warehouse(session).registry), _COLUMNS)
