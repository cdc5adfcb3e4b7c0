"""Queries over Parquet files, which are read where they lie."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from wardcast.loading.conventions import observe, settle
from wardcast.loading.files import File, match_columns, reading
from wardcast.loading.ledger import FileRecord
from wardcast.loading.scans import Scan, rows_query
from wardcast.loading.tables import Table
from wardcast.loading.text_values import cleaned
from wardcast.settings import Settings
from wardcast.sql import identifier

_CURE = "It is damaged, or is not Parquet. Export it again."


def inspect_files(
    connection: DuckDBPyConnection,
    table: Table,
    files: Sequence[File],
    records: Mapping[str, FileRecord],
) -> None:
    """Fill in the files' records. Only columns that are stored as text are read."""
    for file in files:
        record = records[file.name]
        with reading(file, _CURE):
            stored = connection.sql(f"from {_source([file])}")
            positions = match_columns(table, stored.columns, file)
            record.cells = {
                name: [identifier(stored.columns[position]), str(stored.types[position])]
                for name, position in positions.items()
            }
            record.row_count = stored.aggregate("count(*)").fetchall()[0][0]
            record.conventions = observe(connection, table, _scan([file], record))
            record.clean = _clean_columns(connection, table, _scan([file], record))


def queries(
    table: Table, files: Sequence[File], records: Mapping[str, FileRecord], settings: Settings
) -> list[str]:
    """One query for each set of files that store and write their columns alike."""
    alike = defaultdict(list)
    for file in files:
        record = records[file.name]
        others = (other.conventions for other in records.values())
        conventions = settle(table, record.conventions, others, settings, file.name)
        alike[repr((record.cells, record.clean)), tuple(conventions.items())].append(file)
    return [
        rows_query(table, _scan(group, records[group[0].name]), dict(chosen), settings["timezone"])
        for (_, chosen), group in alike.items()
    ]


def _source(files: Sequence[File]) -> str:
    paths = ", ".join(file.sql for file in files)
    return f"read_parquet([{paths}], hive_partitioning = false, filename = '_path')"


def _scan(files: Sequence[File], record: FileRecord) -> Scan:
    name = f"substr(_path, {len(str(files[0].root)) + 2})"
    return Scan(_source(files), record.cells, name, record.clean)


def _clean_columns(connection: DuckDBPyConnection, table: Table, scan: Scan) -> list[str]:
    """Cleaning every row at every scan costs thrice the scan; the distinct values are few."""
    return [
        column.name
        for column in table.columns
        if column.kind == "text" and scan.is_text(column) and column.name != "text"
        if not connection.sql(
            f"from (select distinct {scan.cells[column.name][0]} as cell from {scan.source}) "
            f"where {cleaned('cell', column)} is distinct from cell limit 1"
        ).fetchall()
    ]
