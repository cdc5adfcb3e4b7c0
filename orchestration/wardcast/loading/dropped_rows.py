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
    kept_cells = ", ".join(f"if(_is_kept, {sql}, null) as {sql}" for sql, _ in scan.cells.values())
    kept = replace(scan, source="(from cells where _is_kept)")
    connection.execute("create temp table tally (item varchar, row_count bigint)")
    # DuckDB streams a materialized query to its readers only if they have no join, so the filter
    # is worked out inside it. Dropped rows are emptied, which makes them cheap to pass on.
    connection.execute(f"""
        with cells as materialized (
            select {kept_cells}, {name}, _is_kept from (
                select *, coalesce({table.where}, false) as _is_kept
                from (select {cells}, {value} from {scan.source})
            )
        ),
        counted as (
            insert into tally select {name}, count(*) from cells where not _is_kept group by all
        )
        {insertion(replace(table, where=None), kept)}
    """)
    dropped = connection.execute("select coalesce(item, ''), row_count from tally").fetchall()
    connection.execute("drop table tally")
    return dict(dropped)
