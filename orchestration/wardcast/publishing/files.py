"""Writing the published tables as a database and as Parquet."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.publishing.descriptions import PublishedTable
from wardcast.sql import identifier, literal

DATABASE = "wardcast.duckdb"


def parquet_path(folder: Path, table: PublishedTable) -> Path:
    return folder / f"{table.name}.parquet"


def write_parquet(connection: DuckDBPyConnection, table: PublishedTable, folder: Path) -> None:
    connection.execute(f"copy {table.relation} to {literal(parquet_path(folder, table))}")


def write_database(
    connection: DuckDBPyConnection, tables: Sequence[PublishedTable], folder: Path
) -> None:
    # The older storage format is what DuckDB 1.4 and 1.5 clients, and BI drivers on them, can open.
    connection.execute(
        f"attach {literal(folder / DATABASE)} as publication (storage_version 'v1.4.0')"
    )
    try:
        statements = [
            f"create schema publication.{identifier(schema)}"
            for schema in {table.schema for table in tables}
        ]
        for table in tables:
            target = f"publication.{table.relation}"
            statements.append(f"create table {target} as from {table.relation}")
            statements.append(f"comment on table {target} is {literal(table.description)}")
            statements += [
                f"comment on column {target}.{identifier(column)} is {literal(text)}"
                for column, text in table.columns.items()
            ]
        connection.execute(";\n".join(statements))
        connection.execute("checkpoint publication")
    finally:
        connection.execute("detach publication")
