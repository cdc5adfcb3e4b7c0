"""Reading a site's files into the tables that dbt declares as sources."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from wardcast.paths import DBT_PROJECT
from wardcast.settings import Settings
from wardcast.site import Site
from wardcast.sql import literal


def load_sources(
    connection: DuckDBPyConnection,
    site: Site,
    settings: Settings,
    sources: Sequence[Mapping[str, Any]],
) -> None:
    """Create every source table that this site reads. `sources` are dbt's source nodes."""
    for source in sources:
        if source["source_name"] not in ("dictionaries", "contract", settings["source"]):
            continue
        is_dictionary = source["source_name"] == "dictionaries"
        folder = DBT_PROJECT / "dictionaries" if is_dictionary else Path(settings["data_path"])
        name = source["name"]
        files = [*folder.glob(f"{name}.csv*"), *folder.glob(f"{name}.parquet")]
        files += folder.glob(f"{name}/*")
        scan = "(select 1 as nothing where false)"
        if files:
            paths = "[" + ", ".join(literal(file) for file in files) + "]"
            is_parquet = files[0].suffix == ".parquet"
            scan = f"read_parquet({paths})" if is_parquet else f"read_csv({paths}, all_varchar=1)"
        given = connection.sql(f"from {scan}").columns
        columns = ", ".join(
            f"try_cast({column if column in given else 'null'} as {spec['data_type']}) as {column}"
            for column, spec in source["columns"].items()
        )
        connection.execute(f"create schema if not exists {source['schema']}")
        connection.execute(
            f"create or replace table {source['schema']}.{source['identifier']} as "
            f"select {columns} from {scan}"
        )
