"""Saving and restoring the registry. All else in a warehouse is built again from the feed."""

import io
from pathlib import Path

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.operations.archive import read_archive, write_archive
from wardcast.operations.forget import delete_forgotten
from wardcast.operations.session import open_warehouse
from wardcast.publishing.issued import recover_from_publication
from wardcast.registry import transaction
from wardcast.site import Site

_TABLES = (
    "versions",
    "files",
    "patients",
    "activations",
    "issued_scores",
    "issued_alerts",
    "runs",
    "forgotten",
)


def back_up(site: Site, path: Path) -> None:
    with open_warehouse(site) as connection:
        files = {f"{table}.parquet": _as_parquet(connection, table) for table in _TABLES}
        write_archive(path, "backup", {}, files)


def restore(site: Site, path: Path, replace: bool) -> None:
    _, files = read_archive(path, "backup")
    with open_warehouse(site) as connection, transaction(connection) as cursor:
        if not replace and cursor.execute("from registry.versions").fetchone():
            raise WardcastError(
                "This site already has models, and restoring would discard them. "
                "Back it up first, then restore with --replace."
            )
        for table in _TABLES:
            cursor.register("saved", pq.read_table(io.BytesIO(files[f"{table}.parquet"])))
            # A patient forgotten since the backup stays forgotten.
            if table != "forgotten":
                cursor.execute(f"delete from registry.{table}")
            cursor.execute(f"insert into registry.{table} by name from saved")
        recover_from_publication(cursor, site)
        delete_forgotten(cursor, schema="registry")


def _as_parquet(connection: DuckDBPyConnection, table: str) -> bytes:
    content = io.BytesIO()
    pq.write_table(connection.sql(f"from registry.{table}").to_arrow_table(), content)
    return content.getvalue()
