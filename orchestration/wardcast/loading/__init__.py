"""Reading a site's files into the tables that dbt declares as sources."""

import importlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.hashing import digest
from wardcast.loading.dictionaries import create_dictionary, dictionary_files
from wardcast.loading.file_tables import read_files
from wardcast.loading.files import File, find_files, paths_below, reading, stamp
from wardcast.loading.forgotten import forgotten_digests, is_forgotten
from wardcast.loading.ledger import FileRecord, TableRecord, read_ledger, write_record
from wardcast.loading.overlap import load_together
from wardcast.loading.summary import write_summary
from wardcast.loading.tables import Table
from wardcast.settings import Settings
from wardcast.site import Site
from wardcast.sql import identifier

_FILE_SETTINGS = ("timezone", "date_order", "decimal_mark", "max_note_characters")


def load_sources(
    connection: DuckDBPyConnection,
    site: Site,
    settings: Settings,
    sources: Sequence[Mapping[str, Any]],
) -> None:
    """Create every source table that this site reads. `sources` are dbt's source nodes."""
    forgotten = forgotten_digests(connection)
    tables = [
        table
        for table in (Table.from_node(node, forgets=bool(forgotten)) for node in sources)
        if table.source in ("dictionaries", "contract", settings["source"]) or table.asks_to_load
    ]
    _check_mapped_tables(tables, settings)
    ledger = read_ledger(connection)
    # Every table's files are found before any is read, so that a missing one is told at once.
    files = {table: _files(table, site, settings) for table in tables}
    records: dict[Table, TableRecord] = {}

    def load(cursor: DuckDBPyConnection, table: Table) -> TableRecord:
        consulted = [
            record.stamps
            for other, record in records.items()
            if f"{other.schema}.{other.identifier}" in (table.where or "")
        ]
        recipe = digest(table, [settings[name] for name in _FILE_SETTINGS], consulted, forgotten)
        before = ledger.get(f"{table.schema}.{table.identifier}", TableRecord(""))
        if table.reader or table.joiner:
            return _load_by_module(cursor, table, recipe, before, settings)
        return _load(cursor, table, files[table], recipe, before, settings)

    for schema in {table.schema for table in tables}:
        connection.execute(f"create schema if not exists {identifier(schema)}")
    for _, stage in groupby(sorted(tables, key=_stage), key=_stage):
        records |= load_together(connection, list(stage), load)
    write_summary(connection, records, settings)


def _stage(table: Table) -> tuple[bool, bool]:
    """A filter may consult dictionaries and unfiltered tables, and its rows change when they do."""
    return table.source != "dictionaries", bool(table.where)


def _check_mapped_tables(tables: Sequence[Table], settings: Settings) -> None:
    contract = [table.name for table in tables if table.source == "contract"]
    for name in settings["mapped_tables"]:
        if name not in contract:
            raise WardcastError(
                f"mapped_tables lists {name!r}, which is none of {', '.join(contract)}."
            )


def _files(table: Table, site: Site, settings: Settings) -> list[File]:
    if table.source == "dictionaries":
        return dictionary_files(table, site)
    if table.reader or table.joiner or table.is_mapped(settings):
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


def _load_by_module(
    connection: DuckDBPyConnection,
    table: Table,
    recipe: str,
    before: TableRecord,
    settings: Settings,
) -> TableRecord:
    """Load a format that has a module of its own, unless nothing has changed below its path.

    A reader makes the table itself. A joiner writes CSV files, which are read like any other.
    """
    path = settings[table.path_setting]
    stamps = [stamp(file) for file in paths_below(Path(path))] if path else []
    record = TableRecord(digest(recipe, path, stamps))
    if record.recipe == before.recipe:
        return before
    module = importlib.import_module(f"{__name__}.{table.reader or table.joiner}")
    with _replacing(connection, table, record), TemporaryDirectory() as scratch:
        if table.joiner:
            folder = Path(scratch)
            files = [File(joined, folder) for joined in module.join_files(Path(path), folder)]
            record.files = {file.name: FileRecord("") for file in files}
            rows = read_files(connection, table, files, record, [], settings)
            connection.execute(f"create view {table.relation} as {rows}")
        else:
            module.load(connection, table.relation, settings)
            if condition := is_forgotten(table, f"from {table.relation}"):
                connection.execute(f"delete from {table.relation} where {condition}")
    return record


@contextmanager
def _replacing(connection: DuckDBPyConnection, table: Table, record: TableRecord) -> Iterator[None]:
    """A table and its record change together or not at all."""
    connection.begin()
    try:
        table.drop(connection)
        yield
        write_record(connection, table, record)
    except BaseException:
        connection.rollback()
        raise
    connection.commit()
