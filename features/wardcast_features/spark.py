"""Ibis on Spark, with rows that travel as Arrow and times that keep their wall clock.

Spark holds a wall-clock time as the instant that shows it in UTC.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import ibis
import pyarrow as pa
from ibis.backends.pyspark import Backend
from ibis.formats.pandas import PandasData
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema

from wardcast_features.engines import batches, numbered, part_holding, registered, whole_groups

QUIET: dict[str, Any] = {
    "spark.app.name": "wardcast",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
    "spark.driver.memory": "4g",
    # A training matrix is larger than Spark's limit.
    "spark.driver.maxResultSize": "0",
}
LOOPBACK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


class SparkBackend(Backend):
    """Ibis's own backend passes every value through a Python object, in the machine's time zone."""

    def frame(self, expr: ibis.Expr, **options: Any) -> DataFrame:
        self._run_pre_execute_hooks(expr)
        return self.raw_sql(self.compile(expr.as_table(), **options))

    def from_arrow(self, table: pa.Table) -> DataFrame:
        return self._session.createDataFrame(with_zone(table, "UTC"))

    def get_schema(
        self, table_name: str, *, catalog: str | None = None, database: str | None = None
    ) -> ibis.Schema:
        # Ibis would change the session's current database, under dbt's other threads.
        name = ".".join(f"`{part}`" for part in (catalog, database, table_name) if part)
        return self._get_schema_using_query(f"select * from {name}")

    def to_pyarrow(self, expr: ibis.Expr, /, **options: Any) -> Any:
        table = self.frame(expr, **options).toArrow()
        return expr.__pyarrow_result__(table.cast(expr.as_table().schema().to_pyarrow()))

    def execute(self, expr: ibis.Expr, /, **options: Any) -> Any:
        table = expr.as_table()
        frame = self.to_pyarrow(table, **options).to_pandas()
        return expr.__pandas_result__(PandasData.convert_table(frame, table.schema()))

    def _register_in_memory_table(self, op: Any) -> None:
        self.from_arrow(op.data.to_pyarrow(op.schema)).createOrReplaceTempView(op.name)


SparkBackend.register_options()


def with_zone(table: pa.Table, zone: str | None) -> pa.Table:
    """The same clock readings, labelled as Spark (UTC) or as DuckDB (no zone) needs them."""
    fields = [
        field.with_type(pa.timestamp("us", zone)) if pa.types.is_timestamp(field.type) else field
        for field in table.schema
    ]
    return table.cast(pa.schema(fields))


def arrow_schema(frame: DataFrame) -> pa.Schema:
    return with_zone(to_arrow_schema(frame.schema).empty_table(), None).schema


def partitions(frame: DataFrame) -> Iterator[pa.Table]:
    """Each partition that has rows. The driver holds one at a time."""

    # Defined here so that it is sent whole, and a cluster without wardcast can run it.
    def packed(parts: Any) -> Iterator[pa.RecordBatch]:
        if parts := list(parts):
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, parts[0].schema) as writer:
                writer.write_table(pa.Table.from_batches(parts))
            yield pa.record_batch({"rows": [sink.getvalue().to_pybytes()]})

    for (rows,) in frame.mapInArrow(packed, "rows binary").toLocalIterator():
        yield with_zone(pa.ipc.open_stream(rows).read_all(), None)


@registered.register
def _registered(backend: SparkBackend, name: str, columns: Mapping[str, object]) -> ibis.Table:
    table = pa.table(columns)
    backend.from_arrow(table).createOrReplaceTempView(name)
    return ibis.table(ibis.Schema.from_pyarrow(table.schema), name)


@part_holding.register
def _part_holding(
    backend: SparkBackend, table: ibis.Table, key: str, values: ibis.Expr
) -> ibis.Table:
    return table


@batches.register
def _batches(backend: SparkBackend, table: ibis.Table, rows: int) -> Iterator[pa.RecordBatch]:
    return iter(backend.to_pyarrow(table).to_batches(rows))


@whole_groups.register
def _whole_groups(
    backend: SparkBackend, table: ibis.Table, key: str, values: list[str], size: int
) -> Iterator[pa.Table]:
    # One scan serves every batch: a scan for each would read the whole table each time.
    rows = backend.frame(numbered(backend, table, key, values))
    return partitions(rows.repartition(len(values) // size + 1, "_number"))
