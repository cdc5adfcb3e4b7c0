"""What a dbt source table declares about its files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from wardcast.settings import Settings
from wardcast.sql import identifier

_KINDS = {
    "string": "text",
    "varchar": "text",
    "text": "text",
    "timestamp": "time",
    "date": "time",
    "double": "number",
    "float": "number",
    "int": "integer",
    "integer": "integer",
    "bigint": "integer",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str = "string"
    required: bool = False
    # In a dictionary, NULL and NA are words like any other.
    is_verbatim: bool = False

    @property
    def kind(self) -> str:
        return _KINDS.get(self.data_type, "other")


@dataclass(frozen=True)
class Table:
    source: str
    name: str
    schema: str
    identifier: str
    columns: tuple[Column, ...]
    path: str
    path_setting: str = "data_path"
    required: bool = False
    key: tuple[str, ...] = ()
    where: str | None = None
    patient_column: str | None = None
    # The one column that `where` reads, if the rows that it drops are to be counted by its value.
    count_by: str | None = None
    reader: str | None = None
    joiner: str | None = None
    asks_to_load: bool = False
    # Whether the site has forgotten anyone.
    forgets: bool = False

    @classmethod
    def from_node(cls, node: Mapping[str, Any], forgets: bool) -> "Table":
        meta = _meta(node)
        columns = tuple(
            Column(
                name,
                (column.get("data_type") or "string").lower(),
                bool(_meta(column).get("required")),
                is_verbatim=node["source_name"] == "dictionaries",
            )
            for name, column in node["columns"].items()
        )
        return cls(
            source=node["source_name"],
            name=node["name"],
            schema=node["schema"],
            identifier=node["identifier"],
            columns=columns,
            path=meta.get("path", node["name"]),
            path_setting=meta.get("path_setting", "data_path"),
            required=bool(meta.get("required")),
            key=tuple(meta.get("key", ())),
            where=meta.get("where"),
            patient_column=meta.get("patient_column"),
            count_by=meta.get("count_by"),
            reader=meta.get("reader"),
            joiner=meta.get("joiner"),
            asks_to_load=bool(meta.get("load")),
            forgets=forgets and node["source_name"] != "dictionaries",
        )

    @property
    def relation(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.identifier)}"

    @property
    def parsed(self) -> str:
        """The table that keeps the rows of its CSV files."""
        return f"loaded.{identifier(f'{self.schema}__{self.identifier}')}"

    @property
    def passes(self) -> str:
        """`where`, in a form that DuckDB cannot turn into a join that holds the file in memory."""
        return f"coalesce({self.where}, false)"

    def is_mapped(self, settings: Settings) -> bool:
        """Whether a dbt model takes the place of its files."""
        return self.source == "contract" and self.name in settings["mapped_tables"]

    def drop(self, connection: DuckDBPyConnection) -> None:
        for (kind,) in connection.execute(
            "select if(table_type = 'VIEW', 'view', 'table') from information_schema.tables "
            "where table_catalog = current_database() and table_schema = ? and table_name = ?",
            [self.schema, self.identifier],
        ).fetchall():
            connection.execute(f"drop {kind} {self.relation}")


def _meta(node: Mapping[str, Any]) -> dict[str, Any]:
    """dbt accepts `meta` on a source, on a table or column, and under the `config` of each."""
    return {
        **(node.get("source_meta") or {}),
        **(node.get("meta") or {}),
        **((node.get("config") or {}).get("meta") or {}),
    }
