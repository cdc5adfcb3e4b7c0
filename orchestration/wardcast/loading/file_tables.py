"""Bringing one table up to date with its files."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from wardcast.loading import csv_files, parquet_files
from wardcast.loading.files import File
from wardcast.loading.forgotten import without_forgotten
from wardcast.loading.ledger import TableRecord
from wardcast.loading.scans import NO_FILES, rows_query
from wardcast.loading.tables import Table
from wardcast.settings import Settings


def read_files(
    connection: DuckDBPyConnection,
    table: Table,
    files: Sequence[File],
    record: TableRecord,
    unchanged: Sequence[str],
    settings: Settings,
) -> str:
    """Read the files that are not named as unchanged. Returns the query for all of the rows."""
    if unchanged:
        connection.execute(
            f"delete from {table.parsed} where _file not in (select unnest(?))", [unchanged]
        )
    else:
        no_rows = rows_query(table, NO_FILES, {}, settings["timezone"])
        connection.execute(f"create or replace table {table.parsed} as {no_rows}")
    kept = set(unchanged)
    new = [file for file in files if file.name not in kept]
    parquet_files.inspect_files(connection, table, [f for f in new if f.is_parquet], record.files)
    csv_files.parse_files(
        connection, table, [f for f in new if not f.is_parquet], record.files, settings
    )
    parquet = [file for file in files if file.is_parquet]
    parts = [
        without_forgotten(table, rows, is_cheap=True)
        for rows in parquet_files.queries(table, parquet, record.files, settings)
    ]
    if len(parquet) < len(files) or not files:
        parts.append(f"select * from {table.parsed}")
    return " union all ".join(parts)
