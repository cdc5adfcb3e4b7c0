"""Reading a site's files into the tables that dbt declares as sources."""

import importlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.dictionaries import create_dictionary, dictionary_files
from wardcast.loading.file_tables import read_files
from wardcast.loading.files import File, find_files, reading, stamp, stamps_below
from wardcast.loading.ledger import FileRecord, TableRecord, digest, read_ledger, write_record
from wardcast.loading.tables import Table
from wardcast.settings import Settings
from wardcast.site import Site
from wardcast.sql import identifier, literal

_FILE_SETTINGS = ("timezone", "date_order", "decimal_mark", "max_note_characters")


def load_sources(
    connection: DuckDBPyConnection,
    site: Site,
    settings: Settings,
    sources: Sequence[Mapping[str, Any]],
) -> None:
    """Create every source table that this site reads. `sources` are dbt's source nodes."""
    tables = [
        table
        for table in map(Table.from_node, sources)
        if table.source in ("dictionaries", "contract", settings["source"]) or table.asks_to_load
    ]
    _check_mapped_tables(tables, settings)
    ledger = read_ledger(connection)
    # Every table's files are found before any is read, so that a missing one is told at once.
    files = {table: _files(table, site, settings) for table in tables if not table.reader}
    records: dict[Table, TableRecord] = {}
    for table in sorted(tables, key=lambda table: table.source != "dictionaries"):
        # A filter may consult dictionaries, and then its rows change when they do.
        consulted = [
            record.stamps
            for other, record in records.items()
            if other.source == "dictionaries" and other.identifier in (table.where or "")
        ]
        recipe = digest(table, [settings[name] for name in _FILE_SETTINGS], consulted)
        before = ledger.get(f"{table.schema}.{table.identifier}", TableRecord(""))
        if table.reader:
            records[table] = _load_by_reader(connection, table, recipe, before, settings)
        else:
            records[table] = _load(connection, table, files[table], recipe, before, settings)
    _describe_input(connection, records, settings)


def _check_mapped_tables(tables: Sequence[Table], settings: Settings) -> None:
    contract = [table.name for table in tables if table.source == "contract"]
    for name in settings["mapped_tables"]:
        if name not in contract:
            raise WardcastError(
                f"mapped_tables lists {name!r}, which is none of {', '.join(contract)}."
            )


def _is_mapped(table: Table, settings: Settings) -> bool:
    return table.source == "contract" and table.name in settings["mapped_tables"]


def _files(table: Table, site: Site, settings: Settings) -> list[File]:
    if table.source == "dictionaries":
        return dictionary_files(table, site)
    if _is_mapped(table, settings):
        return []
    folder = Path(settings[table.path_setting]).resolve()
    files = find_files(folder, table.path)
    if table.required and not files:
        name = table.path
        raise WardcastError(
            f"The required table {table.name} is not in {folder}. Put it there as {name}.csv, "
            f"{name}.csv.gz, {name}.parquet or a folder of such files, "
            f"or correct {table.path_setting}."
        )
    return files


def _load(
    connection: DuckDBPyConnection,
    table: Table,
    files: Sequence[File],
    recipe: str,
    before: TableRecord,
    settings: Settings,
) -> TableRecord:
    record = TableRecord(recipe)
    for file in files:
        with reading(file, ""):
            record.files[file.name] = FileRecord(stamp(file.path))
    known = before.stamps if before.recipe == recipe else {}
    if before.recipe == recipe and known == record.stamps:
        return before
    unchanged = [name for name, now in record.stamps.items() if known.get(name) == now]
    record.files.update({name: before.files[name] for name in unchanged})
    with _replacing(connection, table, record):
        if table.source == "dictionaries":
            # The site's decimal mark says nothing of the package's files.
            own = {**settings, "decimal_mark": None}
            create_dictionary(
                connection, table, read_files(connection, table, files, record, [], own)
            )
        else:
            rows = read_files(connection, table, files, record, unchanged, settings)
            connection.execute(f"create view {table.relation} as {rows}")
    return record


def _load_by_reader(
    connection: DuckDBPyConnection,
    table: Table,
    recipe: str,
    before: TableRecord,
    settings: Settings,
) -> TableRecord:
    """Call the table's own reader, unless nothing has changed below the path that it reads."""
    path = settings[table.path_setting]
    record = TableRecord(digest(recipe, path, stamps_below(Path(path)) if path else []))
    if record.recipe != before.recipe:
        reader = importlib.import_module(f"{__name__}.{table.reader}")
        with _replacing(connection, table, record):
            reader.load(connection, table.relation, settings)
    return record


@contextmanager
def _replacing(connection: DuckDBPyConnection, table: Table, record: TableRecord) -> Iterator[None]:
    """A table and its record change together or not at all."""
    connection.begin()
    try:
        connection.execute(f"create schema if not exists {identifier(table.schema)}")
        table.drop(connection)
        yield
        write_record(connection, table, record)
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def _describe_input(
    connection: DuckDBPyConnection, records: Mapping[Table, TableRecord], settings: Settings
) -> None:
    """Write raw.input_tables. A table outside the contract is called SOURCE.TABLE there."""
    rows = []
    for table, record in records.items():
        if table.source == "dictionaries" or table.reader:
            continue
        files = record.files.values()
        given = {name for file in files for name in file.cells}
        missing = [column.name for column in table.columns if files and column.name not in given]
        is_mapped = _is_mapped(table, settings)
        name = table.name if table.source == "contract" else f"{table.source}.{table.name}"
        rows.append(
            f"({literal(name)}, {is_mapped or bool(files)}, "
            f"{'null' if is_mapped else sum(file.row_count for file in files)}, "
            f"{sum(file.unreadable_count for file in files)}, "
            f"nullif({literal(', '.join(missing))}, ''))"
        )
    connection.execute(
        "create schema if not exists raw; create or replace table raw.input_tables (source_table "
        "varchar, is_given boolean, row_count bigint, unreadable_count bigint, missing_columns "
        f"varchar); insert into raw.input_tables values {', '.join(rows)}"
    )
