"""Moving rows in and out of the engine. These serve DuckDB; wardcast_features.spark adds Spark."""

from collections.abc import Iterator, Mapping
from functools import singledispatch

import ibis
import numpy as np
import pyarrow as pa
from ibis.backends.sql import SQLBackend


@singledispatch
def registered(backend: SQLBackend, name: str, columns: Mapping[str, object]) -> ibis.Table:
    """The columns as a table of the engine's, in place of any earlier one of that name."""
    table = pa.table(columns)
    backend.con.register(name, table)
    return ibis.table(ibis.Schema.from_pyarrow(table.schema), name)


@singledispatch
def part_holding(backend: SQLBackend, table: ibis.Table, key: str, values: ibis.Expr) -> ibis.Table:
    """Some of a stored table's rows, among them all whose key has one of the values.

    A stay's rows lie close together, and finding where costs far less than reading every column.
    """
    found = table.select(key, place=table.rowid()).filter(ibis._[key].isin(values))
    span = found.aggregate(first=found["place"].min(), last=found["place"].max())
    [(first, last)] = backend.con.sql(backend.compile(span)).fetchall()
    return table.filter(table.rowid().between(first or 0, last or 0))


@singledispatch
def batches(backend: SQLBackend, table: ibis.Table, rows: int) -> Iterator[pa.RecordBatch]:
    # Ibis 12 streams through a method that DuckDB 2 no longer has.
    return backend.con.sql(backend.compile(table)).to_arrow_reader(rows)


@singledispatch
def whole_groups(
    backend: SQLBackend, table: ibis.Table, key: str, values: list[str], size: int
) -> Iterator[pa.Table]:
    """The rows with these values of the key, about `size` values at a time.

    In place of the key they have `_number`, which is its position in `values`.
    """
    for start in range(0, len(values), size):
        yield backend.to_pyarrow(numbered(backend, table, key, values[start : start + size], start))


def numbered(
    backend: SQLBackend, table: ibis.Table, key: str, values: list[str], first: int = 0
) -> ibis.Table:
    columns = {key: pa.array(values, pa.string()), "_number": np.arange(len(values)) + first}
    return table.join(registered(backend, "wardcast_groups", columns), key).drop(key)
