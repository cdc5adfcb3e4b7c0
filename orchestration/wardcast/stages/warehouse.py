"""The warehouse as a stage sees it."""

import json
from collections.abc import Mapping
from functools import cached_property

import ibis
import pandas as pd
import pyarrow as pa

from wardcast.registry import Registry, Version
from wardcast.settings import Settings
from wardcast.stages.engine import Engine, Session


class Warehouse:
    def __init__(self, session: Session) -> None:
        self.engine = session if isinstance(session, Engine) else Engine(session)
        self.backend = self.engine.backend
        self.registry = Registry(self.engine.connection)

    def table(self, schema: str, name: str) -> ibis.Table:
        return self.engine.table(schema, name)

    def has_table(self, schema: str, name: str) -> bool:
        return self.engine.has_table(schema, name)

    @cached_property
    def settings(self) -> Settings:
        return json.loads(self.table("staging", "settings").settings_json.execute()[0])

    @cached_property
    def is_empty_run(self) -> bool:
        """Whether dbt was run with `--empty`, so that tables have their columns and no rows."""
        return bool(self.table("refresh", "feed").is_empty_run.any().execute())

    def scoring_version(self, task: str) -> Version | None:
        """The version to score with. Empty tables match none, and need none."""
        return None if self.is_empty_run else self.registry.active(task)

    @cached_property
    def as_of(self) -> pd.Timestamp:
        return self.table("staging", "data_clock").as_of.max().execute()


def typed_table(frame: pd.DataFrame, columns: Mapping[str, pa.DataType] | pa.Schema) -> pa.Table:
    """A frame with exactly these columns and types, even when it is empty. NaN becomes null."""
    schema = pa.schema(columns)
    return pa.table(
        {
            column.name: pa.array(frame[column.name], from_pandas=True).cast(column.type)
            if column.name in frame and len(frame)
            else pa.nulls(len(frame), column.type)
            for column in schema
        }
    )
