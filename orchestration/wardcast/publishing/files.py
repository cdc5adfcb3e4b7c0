"""Writing the published tables as a database and as Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.publishing.descriptions import PublishedTable
from wardcast.sql import identifier, literal

DATABASE = "wardcast.duckdb"
# Below this, reading a whole table for one patient is quick enough.
_SORTED_FROM_ROWS = 10_000_000


def parquet_path(folder: Path, table: PublishedTable) -> Path:
    return folder / f"{table.name}.parquet"


def write_parquet(connection: DuckDBPyConnection, table: PublishedTable, folder: Path) -> None:
    # Larger dictionaries, of times and measured values, are slower to write and no smaller.
    path = literal(parquet_path(folder, table))
    connection.execute(f"copy {table.relation} to {path} (dictionary_size_limit 4096)")


def write_database(
    connection: DuckDBPyConnection, tables: Sequence[PublishedTable], folder: Path
) -> None:
    statements = [
        f"create schema publication.{identifier(schema)}"
        for schema in {table.schema for table in tables}
    ]
    for table in tables:
        target = f"publication.{table.relation}"
        rows = f"from {table.relation} {in_order(connection, table)}"
        statements.append(f"create table {target} as {rows}")
        statements.append(f"comment on table {target} is {literal(table.description)}")
        statements += [
            f"comment on column {target}.{identifier(column)} is {literal(text)}"
            for column, text in table.columns.items()
        ]
    with attached(connection, folder):
        connection.execute(";\n".join(statements))


def in_order(connection: DuckDBPyConnection, table: PublishedTable) -> str:
    """The clause that stores a large table by patient, so that a look-up skips the others."""
    ((rows,),) = connection.execute(f"select count(*) from {table.relation}").fetchall()
    is_sorted = "patient_id" in table.columns and rows >= _SORTED_FROM_ROWS
    return "order by patient_id" if is_sorted else ""


@contextmanager
def attached(connection: DuckDBPyConnection, folder: Path) -> Iterator[None]:
    """The folder's database, open for writing as `publication`."""
    # The older storage format is what DuckDB 1.4 and 1.5 clients, and BI drivers on them, can open.
    connection.execute(
        f"attach {literal(folder / DATABASE)} as publication (storage_version 'v1.4.0')"
    )
    try:
        yield
        connection.execute("checkpoint publication")
    finally:
        connection.execute("detach publication")
