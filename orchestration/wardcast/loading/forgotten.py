"""Leaving out the rows of patients whom the site has been told to forget."""

from duckdb import DuckDBPyConnection

from wardcast.loading.tables import Table
from wardcast.sql import identifier

_DIGESTS = "select digest from registry.forgotten"
# The columns that can tell whose row it is, best first, each with what its digests start from.
# MIMIC has names of its own.
IDENTIFYING = {
    "patient_id": "",
    "subject_id": "",
    "admission_id": "admission:",
    "hadm_id": "admission:",
}


def digest_of(column: str) -> str:
    """SQL for the digest under which a column's identifier is forgotten."""
    return f"sha256('{IDENTIFYING.get(column, '')}' || {identifier(column)})"


def forgotten_digests(connection: DuckDBPyConnection) -> list[str]:
    return sorted(digest for (digest,) in connection.execute(_DIGESTS).fetchall())


def is_forgotten(table: Table, rows: str | None = None) -> str | None:
    """SQL that is true for a row to leave out, or None if no row of the table can be.

    Given a query that is cheap to run again, it takes one digest a patient and not one a row.
    """
    declared = {column.name for column in table.columns}
    name = table.patient_column or next((name for name in IDENTIFYING if name in declared), None)
    if not table.forgets or not name:
        return None
    column = identifier(name)
    matches = f"{digest_of(name)} in ({_DIGESTS})"
    if rows:
        matches = f"{column} in (from (select distinct {column} from ({rows})) where {matches})"
    return f"coalesce({matches}, false)"


def without_forgotten(table: Table, rows: str, is_cheap: bool) -> str:
    condition = is_forgotten(table, rows if is_cheap else None)
    return f"select * from ({rows}) where not {condition}" if condition else rows
