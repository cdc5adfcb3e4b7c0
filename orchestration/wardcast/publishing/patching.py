"""Making a publication's database from a copy of the last one, by replacing changed patients."""

import glob
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.hashing import digest
from wardcast.publishing.descriptions import PublishedTable
from wardcast.publishing.files import DATABASE, attached, in_order
from wardcast.refresh.signatures import installation
from wardcast.sql import literal

_HASHES = ".hashes"
_STATE = ".patches.json"
# Patched rows are out of order and leave dead ones behind, so now and then the file starts afresh.
_MOST_PATCHED_SHARE = 0.25


class RowHashes:
    """A hash of each patient's rows in each table. A table without patients has one hash."""

    def __init__(self, connection: DuckDBPyConnection, tables: Sequence[PublishedTable]) -> None:
        self._connection, self._tables = connection, tables
        self._layouts = {
            table.name: digest(
                table,
                connection.sql(f"from {table.relation}").types,
                [*table.columns],
                installation(),
            )
            for table in tables
        }
        hashes = " union all ".join(
            f"select {literal(table.name)} as table_name, {_patient(table)} as patient, "
            "count(*) as row_count, hash(sum(hash(hash(*columns(*))))) as rows_hash "
            f"from {table.relation} group by 2"
            for table in tables
        )
        connection.execute(f"create or replace temp table row_hashes as {hashes}")

    def contents(self) -> dict[str, str]:
        """For each table, a hash of its rows, columns and descriptions."""
        sql = "select table_name, sum(hash(patient, rows_hash)) from temp.row_hashes group by all"
        rows = dict(self._connection.execute(sql).fetchall())
        return {name: digest(layout, rows.get(name)) for name, layout in self._layouts.items()}

    def patch_database(self, shown: Path, folder: Path) -> int:
        """Returns the rows patched since the file was new. Writes none if it is time to be new."""
        if not all((shown / name).exists() for name in (DATABASE, _HASHES, _STATE)):
            return 0
        state = json.loads((shown / _STATE).read_text(encoding="utf-8"))
        if state["database"] != self._identity(shown):
            return 0
        self._connection.execute(
            """
            create or replace temp table changed_rows as
            select table_name, patient, greatest(now.row_count, shown.row_count) as row_count
            from temp.row_hashes as now
            full join read_parquet(?) as shown using (table_name, patient)
            where now.rows_hash is distinct from shown.rows_hash
            """,
            [glob.escape(str(shown / _HASHES))],
        )
        changed = self._rows_by_table("changed_rows")
        patched: int = state["patched_rows"] + sum(changed.values())
        if patched > _MOST_PATCHED_SHARE * sum(self._rows_by_table("row_hashes").values()):
            return 0
        shutil.copyfile(shown / DATABASE, folder / DATABASE)
        with attached(self._connection, folder):
            for table in self._tables:
                if table.name in changed:
                    self._replace_rows(table)
        return patched

    def save(self, folder: Path, patched_rows: int) -> None:
        """Leave beside a finished database what the next publication needs to patch it."""
        path = literal(folder / _HASHES)
        self._connection.execute(f"copy temp.row_hashes to {path} (format parquet)")
        state = {"database": self._identity(folder), "patched_rows": patched_rows}
        (folder / _STATE).write_text(json.dumps(state), encoding="utf-8")

    def _identity(self, folder: Path) -> str:
        """Changes if a table or column does, or if someone has written to the file."""
        status = (folder / DATABASE).stat()
        return digest(self._layouts, status.st_size, status.st_mtime_ns)

    def _rows_by_table(self, hashes: str) -> dict[str, int]:
        sql = f"select table_name, sum(row_count) from temp.{hashes} group by all"
        return dict(self._connection.execute(sql).fetchall())

    def _replace_rows(self, table: PublishedTable) -> None:
        is_changed = (
            f"{_patient(table)} in "
            f"(select patient from temp.changed_rows where table_name = {literal(table.name)})"
        )
        self._connection.execute(
            f"delete from publication.{table.relation} where {is_changed}; "
            f"insert into publication.{table.relation} "
            f"from {table.relation} where {is_changed} {in_order(self._connection, table)}"
        )


def _patient(table: PublishedTable) -> str:
    return "coalesce(patient_id::varchar, '')" if "patient_id" in table.columns else "''"
