"""Calling the loader without dbt, on the sources that the package declares."""

import duckdb
import yaml

from wardcast.loading import load_sources
from wardcast.paths import DBT_PROJECT
from wardcast.registry import Registry
from wardcast.settings import default_settings
from wardcast.site import Site


def source_nodes(text):
    """The nodes that dbt makes of a YAML file of sources."""
    return [
        {
            **table,
            "source_name": source["name"],
            "source_meta": source.get("config", {}).get("meta"),
            "schema": source.get("schema", source["name"]),
            "identifier": table["name"],
            "columns": {column["name"]: column for column in table["columns"]},
        }
        for source in yaml.safe_load(text)["sources"]
        for table in source["tables"]
    ]


def _declared(path):
    text = (DBT_PROJECT / "models" / "sources" / path).read_text(encoding="utf-8")
    return {node["name"]: node for node in source_nodes(text)}


NODES = {**_declared("contract/_contract.yml"), **_declared("_concepts.yml")}


def load(folder, *tables, connection=None, **settings):
    """Load tables, given by name or as nodes, from a folder that is both site and data."""
    connection = connection or duckdb.connect(config={"threads": 1})
    nodes = [NODES[table] if isinstance(table, str) else table for table in tables]
    settings = {**default_settings(), "data_path": str(folder), **settings}
    Registry(connection).prepare([])
    load_sources(connection, Site(folder), settings, nodes)
    return connection
