"""The two small tables that tell dbt's models what the loader found."""

from collections.abc import Iterator, Mapping, Sequence

from duckdb import DuckDBPyConnection

from wardcast.loading.ledger import TableRecord
from wardcast.loading.tables import Table
from wardcast.settings import Settings
from wardcast.sql import literal

Row = Sequence[str | int | None]


def write_summary(
    connection: DuckDBPyConnection, records: Mapping[Table, TableRecord], settings: Settings
) -> None:
    """Write raw.input_tables and raw.source_rows."""
    tables: list[Row] = []
    rows: list[Row] = []
    for table, record in records.items():
        if table.source == "dictionaries" or table.reader:
            continue
        name = table.name if table.source == "contract" else f"{table.source}.{table.name}"
        files = record.files.values()
        given = {column for file in files for column in file.cells}
        missing = [column.name for column in table.columns if files and column.name not in given]
        is_mapped = table.is_mapped(settings)
        row_count = None if is_mapped else sum(file.row_count for file in files)
        tables.append((name, is_mapped or bool(files), row_count, ", ".join(missing) or None))
        # Staging counts the contract's rows; what a mapping drops can be counted only here.
        if table.source != "contract":
            rows.extend(_fates(name, record))
    connection.execute("create schema if not exists raw")
    columns = "source_table varchar, is_given boolean, row_count bigint, missing_columns varchar"
    _write(connection, "raw.input_tables", columns, tables)
    columns = "source_table varchar, file varchar, reason varchar, item varchar, row_count bigint"
    _write(connection, "raw.source_rows", columns, rows)


def _fates(name: str, record: TableRecord) -> Iterator[Row]:
    for file_name, file in record.files.items():
        yield name, file_name, None, None, file.row_count - sum(file.faults.values())
        for reason, count in file.faults.items():
            yield name, file_name, reason, None, count
        for item, count in file.dropped.items():
            yield name, file_name, "unmapped item", item or None, count


def _write(connection: DuckDBPyConnection, relation: str, columns: str, rows: list[Row]) -> None:
    connection.execute(f"create or replace table {relation} ({columns})")
    values = (
        ", ".join("null" if value is None else literal(value) for value in row) for row in rows
    )
    if rows:
        connection.execute(f"insert into {relation} values ({'), ('.join(values)})")
