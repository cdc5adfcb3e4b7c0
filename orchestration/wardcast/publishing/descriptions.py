"""The published tables, with the descriptions that become database comments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from wardcast.run import Node, is_built
from wardcast.sql import identifier

PUBLISHED_SCHEMAS = ("marts", "features")

_SHARED_COLUMNS = {
    "patient_id": "The patient, as the input identifies them.",
    "admission_id": "The hospital admission, as the input identifies it.",
    "icu_stay_id": "The ICU stay: its admission and its number within that admission.",
    "stay_id": "The ICU stay for the task icu, and the admission for the task cdi.",
    "task": "icu (ICU-acquired infection) or cdi (hospital-onset C. difficile).",
    "model": "The model's name, as in marts.model_status.",
    "model_version": "The stored version, as in marts.model_versions.",
}


@dataclass(frozen=True)
class PublishedTable:
    schema: str
    name: str
    description: str
    columns: dict[str, str]

    @property
    def relation(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"


def published_tables(
    connection: DuckDBPyConnection, models: Sequence[Node]
) -> list[PublishedTable]:
    """Today's models in the published schemas, and no table that a removed model left."""
    tables = []
    for model in models:
        if model["schema"] in PUBLISHED_SCHEMAS and is_built(model):
            names = connection.sql(f"from {model['relation_name']} limit 0").columns
            columns = {name: _describe_column(model, name) for name in names}
            description = " ".join(model["description"].split())
            tables.append(PublishedTable(model["schema"], model["alias"], description, columns))
    return sorted(tables, key=lambda table: table.relation)


def _describe_column(model: Node, name: str) -> str:
    own = model["columns"].get(name, {}).get("description")
    patterns = model["config"]["meta"].get("column_patterns", {})
    matching = (text for pattern, text in patterns.items() if re.fullmatch(pattern, name))
    return " ".join((own or _SHARED_COLUMNS.get(name) or next(matching, "")).split())


def commented_tables(connection: DuckDBPyConnection) -> list[PublishedTable]:
    """The tables of a published database, with the descriptions that it holds."""
    found = connection.sql(
        """
        select schema_name, table_name, tables.comment,
            map(list(column_name), list(columns.comment))
        from duckdb_tables() as tables
        join duckdb_columns() as columns using (database_name, schema_name, table_name)
        where database_name = current_database()
        group by all
        """
    )
    return [PublishedTable(*table) for table in found.fetchall()]
