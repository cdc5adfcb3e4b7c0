"""The warehouse's record of which files it has read, so that it reads none twice."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.hashing import code_digest
from wardcast.loading.tables import Table


@dataclass
class FileRecord:
    stamp: str
    row_count: int = 0
    # How many of a CSV file's rows could not be read, by reason.
    faults: dict[str, int] = field(default_factory=dict)
    # How many rows the table's filter dropped, by their value of `count_by`.
    dropped: dict[str, int] = field(default_factory=dict)
    # The SQL name and DuckDB type of each declared column that the file has.
    cells: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Text columns that have nothing to trim and no word for nothing.
    clean: Sequence[str] = ()
    conventions: dict[str, str] = field(default_factory=dict)


@dataclass
class TableRecord:
    """`recipe` sums up all that decides a table's rows, other than the contents of its files."""

    recipe: str
    files: dict[str, FileRecord] = field(default_factory=dict)

    @property
    def stamps(self) -> dict[str, str]:
        return {name: file.stamp for name, file in self.files.items()}


@cache
def _loader_version() -> str:
    return code_digest(Path(__file__).parent)


def read_ledger(connection: DuckDBPyConnection) -> Mapping[str, TableRecord]:
    """The record of each relation that was loaded by this version and still exists."""
    connection.execute(
        "create schema if not exists loaded; create table if not exists loaded.ledger "
        "(table_schema varchar, table_name varchar, loader varchar, recipe varchar, files varchar)"
    )
    rows = connection.execute(
        "select table_schema || '.' || table_name, recipe, files from loaded.ledger "
        "semi join (from information_schema.tables where table_catalog = current_database()) "
        "using (table_schema, table_name) where loader = ?",
        [_loader_version()],
    ).fetchall()
    return {
        relation: TableRecord(
            recipe, {name: FileRecord(**file) for name, file in json.loads(files).items()}
        )
        for relation, recipe, files in rows
    }


def write_record(connection: DuckDBPyConnection, table: Table, record: TableRecord) -> None:
    where = [table.schema, table.identifier]
    connection.execute("delete from loaded.ledger where table_schema = ? and table_name = ?", where)
    connection.execute(
        "insert into loaded.ledger values (?, ?, ?, ?, ?)",
        [*where, _loader_version(), record.recipe, json.dumps(asdict(record)["files"])],
    )
