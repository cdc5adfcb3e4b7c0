"""Counting the rows that a table's filter drops, in the same pass that stores the rest."""

from collections.abc import Callable
from dataclasses import replace

from duckdb import DuckDBPyConnection

from wardcast.loading.scans import Scan
from wardcast.loading.tables import Table
from wardcast.sql import identifier


def insert_and_count(
    connection: DuckDBPyConnection,
    table: Table,
    scan: Scan,
    insertion: Callable[[Table, Scan], str],
) -> dict[str, int]:
    """Run the insertion on the rows that pass. Returns how many did not, by `count_by`."""
    column = next(column for column in table.columns if column.name == table.count_by)
    name = identifier(column.name)
    value = f"try_cast({scan.cells[column.name][0]} as {column.data_type}) as {name}"
    cells = ", ".join(sql for sql, _ in scan.cells.values())
    kept = replace(scan, source=f"(from cells where {table.where})")
    connection.execute(f"create temp table tally ({name} {column.data_type}, row_count bigint)")
    # DuckDB streams a materialized query to both of its readers, and keeps none of it.
    connection.execute(f"""
        with cells as materialized (select {cells}, {value} from {scan.source}),
        counted as (insert into tally select {name}, count(*) from cells group by all)
        {insertion(replace(table, where=None), kept)}
    """)
    dropped = connection.execute(
        f"select coalesce(cast({name} as varchar), ''), row_count from tally "
        f"where ({table.where}) is not true"
    ).fetchall()
    connection.execute("drop table tally")
    return dict(dropped)
