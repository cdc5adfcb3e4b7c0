"""Publishing what was found while the version in use was trained."""

import pandas as pd
import pyarrow as pa

from wardcast.stages.engine import Session
from wardcast.stages.warehouse import Warehouse, typed_table


def stored_findings(session: Session, task: str, table: str, columns: pa.Schema) -> pa.Table:
    """One of the models' `tables()`, after `model` and `model_version`. Empty if none has it."""
    registry = Warehouse(session).registry
    frames = [pd.DataFrame()]
    if version := registry.active(task):
        frames += [
            frame.assign(model=model, model_version=version.name)
            for model, frame in registry.findings(version.name, table).items()
        ]
    schema = pa.schema([("model", pa.string()), ("model_version", pa.string()), *columns])
    return pa.concat_tables(typed_table(frame, schema) for frame in frames)
