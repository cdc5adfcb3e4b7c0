"""Spark as a site's engine."""

from collections.abc import Iterator
from threading import Lock
from typing import TypeAlias

import ibis
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from pyspark.sql import DataFrame, SparkSession

from wardcast.registry import transaction
from wardcast.spark.catalog import Catalog, quoted
from wardcast.sql import identifier
from wardcast.stages.engine import Engine
from wardcast_features.spark import SparkBackend, arrow_schema, partitions

Rows: TypeAlias = DataFrame | DuckDBPyRelation | pa.Table | pd.DataFrame

_ROWS_PER_HANDOVER = 1_000_000


class SparkEngine(Engine):
    is_distributed = True

    def __init__(self, connection: DuckDBPyConnection, spark: SparkSession, catalog: Catalog):
        self.connection, self.spark, self.catalog = connection, spark, catalog
        self.backend: SparkBackend = SparkBackend().connect(spark)
        # Stages share the DuckDB connection and the names of temporary views, so they take turns.
        self.lock = Lock()

    def has_table(self, schema: str, name: str) -> bool:
        return self.spark.catalog.tableExists(quoted(f"{schema}.{name}"))

    def in_duckdb(self, *relations: str) -> DuckDBPyConnection:
        for relation in relations:
            self.copy_to_duckdb(relation, self.table(*relation.split(".")))
        return self.connection

    def copy_to_duckdb(self, relation: str, rows: ibis.Table) -> None:
        """Replace a table of the site's DuckDB file, a partition at a time."""
        schema, name = map(identifier, relation.split("."))
        frame = self.backend.frame(rows)
        with transaction(self.connection) as cursor:
            cursor.execute(f"create schema if not exists {schema}")
            cursor.register("part", arrow_schema(frame).empty_table())
            cursor.execute(f"create or replace table {schema}.{name} as from part")
            for part in partitions(frame):
                cursor.register("part", part)
                cursor.execute(f"insert into {schema}.{name} from part")

    def write(self, relation: str, rows: Rows) -> None:
        """Replace a table of Spark's."""
        self.spark.sql(f"create schema if not exists {quoted(relation.split('.')[0])}")
        self.spark.sql(f"drop table if exists {quoted(relation)}")
        for frame in [rows] if isinstance(rows, DataFrame) else self._handed_over(rows):
            frame.write.saveAsTable(quoted(relation), "parquet", mode="append")

    def _handed_over(self, rows: Rows) -> Iterator[DataFrame]:
        if isinstance(rows, DuckDBPyRelation):
            reader = rows.to_arrow_reader(_ROWS_PER_HANDOVER)
        else:
            reader = pa.table(rows).combine_chunks().to_reader(_ROWS_PER_HANDOVER)
        parts = (pa.table(batch) for batch in reader)
        yield self.backend.from_arrow(next(parts, reader.schema.empty_table()))
        yield from map(self.backend.from_arrow, parts)
