"""A site's own SQL on tables in memory, for comparison with peers that store nothing."""

from collections.abc import Sequence

import duckdb

from wardcast.site import Site


class ModelsInMemory:
    """Copies of the tables that some built models read. Models are named as SCHEMA.MODEL."""

    def __init__(self, site: Site, models: Sequence[str]) -> None:
        compiled = site.folder / "target" / "compiled"
        self._sql = {
            model: next(compiled.rglob(f"{model.partition('.')[2]}.sql")).read_text()
            for model in models
        }
        self.connection = duckdb.connect(config={"preserve_insertion_order": False})
        self.connection.execute(f"attach '{site.warehouse}' as stored (read_only)")
        self.connection.execute("attach ':memory:' as warehouse; use warehouse")
        tables = self.connection.sql("select schema_name, table_name from duckdb_tables()")
        for schema, table in tables.fetchall():
            self.connection.execute(f"create schema if not exists {schema}")
            name = f'"{schema}"."{table}"'
            if any(name in sql for sql in self._sql.values()):
                self.connection.execute(f"create table {name} as from stored.{name}")
        self.connection.execute("detach stored")

    def build(self, models: Sequence[str]) -> None:
        for model in models:
            self.connection.execute(f"create or replace table {model} as {self._sql[model]}")
