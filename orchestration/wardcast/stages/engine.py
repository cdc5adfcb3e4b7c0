"""What holds the tables that dbt builds: DuckDB, unless wardcast.spark takes its place."""

from contextlib import AbstractContextManager, nullcontext

import ibis
from duckdb import DuckDBPyConnection
from ibis.backends.sql import SQLBackend

from wardcast.site import Site


class Engine:
    """`connection` is to the site's DuckDB file, which holds the registry on any engine."""

    is_distributed = False

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self.backend: SQLBackend = ibis.duckdb.from_connection(connection)

    def table(self, schema: str, name: str) -> ibis.Table:
        return self.backend.table(name, database=schema)

    def has_table(self, schema: str, name: str) -> bool:
        # Ibis 12 lists tables through a method that DuckDB 2 no longer has.
        query = "from duckdb_tables() where schema_name = ? and table_name = ?"
        return bool(self.connection.execute(query, [schema, name]).fetchall())

    def in_duckdb(self, *relations: str) -> DuckDBPyConnection:
        """The connection, with these small tables in it for SQL that only DuckDB runs."""
        return self.connection


# What dbt hands to a Python model.
Session = DuckDBPyConnection | Engine


def open_engine(site: Site, connection: DuckDBPyConnection) -> AbstractContextManager[Engine]:
    """The site's engine outside dbt, given its open DuckDB file."""
    if not site.is_on_spark:
        return nullcontext(Engine(connection))
    from wardcast.spark.session import open_spark

    return open_spark(site, connection)
