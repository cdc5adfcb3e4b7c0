"""Removing a patient from everything that a site stores."""

import shutil

from duckdb import DuckDBPyConnection

from wardcast.loading.forgotten import IDENTIFYING, digest_of, forgotten_digests
from wardcast.operations.session import open_warehouse
from wardcast.publishing.descriptions import commented_tables
from wardcast.publishing.files import DATABASE
from wardcast.publishing.publication import new_publication, show, write_publication
from wardcast.site import Site
from wardcast.sql import identifier, literal
from wardcast.stages.warehouse import Warehouse

# These list words from patients' rows without saying whose. The next run fills them again.
_FREE_TEXT = (
    "raw.source_rows",
    "staging.input_findings",
    "intermediate.int_findings",
    "intermediate.int_drug_names",
    "intermediate.int_drug_routes",
)


def forget(site: Site, patient_id: str) -> int:
    """Returns how many rows of the warehouse were the patient's."""
    with open_warehouse(site) as connection:
        if site.is_on_spark:
            from wardcast.spark.session import erase_tables

            erase_tables(site, connection)
        connection.execute(
            f"insert into registry.forgotten select {digest_of('patient_id')} "
            "from (select ? as patient_id)",
            [patient_id],
        )
        # An admission that a correction moved to someone else is theirs, and stays.
        if Warehouse(connection).has_table("staging", "stg_admissions"):
            connection.execute(
                f"""
                insert into registry.forgotten
                select {digest_of("admission_id")} from staging.stg_admissions
                where admission_id is not null
                group by admission_id
                having bool_or(patient_id = $patient)
                    and not bool_or(patient_id != $patient and set_aside is null)
                """,
                {"patient": patient_id},
            )
        digests = set(forgotten_digests(connection)) - set(site.forgotten())
        with site.forgotten_file.open("a", encoding="utf-8") as file:
            file.writelines(f"{new}\n" for new in digests)
        deleted = delete_forgotten(connection)
        for table in _FREE_TEXT:
            if Warehouse(connection).has_table(*table.split(".")):
                connection.execute(f"delete from {table}")
        # The record of each file's rows is out of date, so the next run reads the files again.
        connection.execute("drop table if exists loaded.ledger")
        if (site.published / DATABASE).exists():
            _publish_without_forgotten(connection, site)
        _rewrite_warehouse(connection, site)
    return deleted


def delete_forgotten(
    connection: DuckDBPyConnection, database: str = "warehouse", schema: str | None = None
) -> int:
    deleted = 0
    for relation, columns in _identifying_tables(connection, database, schema):
        # Each identifier is hashed once, however many rows have it.
        matches = " or ".join(
            f"{column} in (select {column} from (select distinct {column} from {relation}) "
            f"where {digest_of(column)} in (from warehouse.registry.forgotten))"
            for column in columns
        )
        deleted += connection.execute(f"delete from {relation} where {matches}").fetchall()[0][0]
    return deleted


def _identifying_tables(
    connection: DuckDBPyConnection, database: str, schema: str | None = None
) -> list[tuple[str, list[str]]]:
    found = connection.execute(
        """
        select schema_name, table_name, list(column_name)
        from duckdb_columns() semi join duckdb_tables() using (database_name, table_oid)
        where database_name = ? and schema_name = coalesce(?, schema_name) and column_name in ?
        group by all
        """,
        [database, schema, list(IDENTIFYING)],
    ).fetchall()
    return [(f"{database}.{identifier(s)}.{identifier(t)}", columns) for s, t, columns in found]


def _publish_without_forgotten(connection: DuckDBPyConnection, site: Site) -> None:
    """Start from what is on show: the warehouse may hold a later run that failed halfway."""
    with new_publication(site) as draft, new_publication(site) as folder:
        shutil.copyfile(site.published / DATABASE, draft / DATABASE)
        with connection.cursor() as cursor:
            cursor.execute(f"attach {literal(draft / DATABASE)} as shown")
            delete_forgotten(cursor, "shown")
            cursor.execute("use shown")
            write_publication(cursor, commented_tables(cursor), folder)
        connection.execute("detach shown")
        is_shared = site.published.stat().st_mode & 0o070
        show(site, folder, site.published.group() if is_shared else None)


def _rewrite_warehouse(connection: DuckDBPyConnection, site: Site) -> None:
    """Deleted rows stay in a DuckDB file until their blocks are reused; a copy has none of them."""
    copy = site.folder / ".rewritten.duckdb"
    for leftover in site.folder.glob(f"{copy.name}*"):
        leftover.unlink()
    connection.execute(
        f"attach {literal(copy)} as rewritten; copy from database warehouse to rewritten; "
        "detach rewritten"
    )
    connection.close()
    copy.replace(site.warehouse)
