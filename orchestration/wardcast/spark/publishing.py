"""Giving the site's DuckDB file what it needs to publish: the marts, and where the features lie."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import duckdb
import ibis
import pyarrow as pa
from ibis import _

from wardcast.publishing.files import DATABASE
from wardcast.run import Node, Run, is_built
from wardcast.site import Site
from wardcast.spark.catalog import below_storage, read_catalog
from wardcast.spark.engine import SparkEngine
from wardcast.sql import identifier

_SMALL_FEATURES = ("catalog", "concepts", "icu_signals_format", "stays")
# The worklist draws these for the patients who are in hospital.
_CURRENT_FEATURES = ("concept_values", "icu_scoring_rows", "icu_signals")
# Issuing scores, checking the next feed and forgetting a patient read these.
_RECORDS = (
    "learning.scoring_times",
    "refresh.patient_inputs",
    "staging.data_clock",
    "staging.stg_admissions",
)
_REGISTRY_SOURCE = "source.wardcast.registry."
_LOCATIONS = {
    "schema": "features",
    "alias": "spark_tables",
    "description": "One row per feature table. Spark holds them, as folders of Parquet files.",
    "columns": {
        "name": {"description": "The table's name in the schema features."},
        "location": {"description": "Its folder, which lasts until the next publication."},
    },
}


def hand_over(engine: SparkEngine, run: Run, folders: Mapping[str, str]) -> Run:
    """Copy what is to be published. Returns the run as if its models were those copies."""
    engine.in_duckdb(*_RECORDS)
    scores = engine.table("learning", "judged_scores")
    engine.copy_to_duckdb("learning.judged_scores", scores.filter(_.is_champion))
    models = [copy for model in run.models for copy in _copies(engine, model)]

    features = {
        name.removeprefix("features."): engine.catalog.location(folder)
        for name, folder in folders.items()
        if name.startswith("features.")
    }
    with engine.connection.cursor() as cursor:
        cursor.register("found", pa.table({"name": [*features], "location": [*features.values()]}))
        cursor.execute("create or replace table features.spark_tables as from found")
    catalog = next(model for model in models if model["name"] == "catalog")
    return replace(run, models=[*models, _in_duckdb({**catalog, **_LOCATIONS})])


def remove_unused_tables(engine: SparkEngine, site: Site) -> None:
    """Keep the tables of the catalog, and those that the publication points at."""
    kept = {table["folder"] for table in read_catalog(site)["tables"].values()}
    if (site.published / DATABASE).exists():
        with duckdb.connect((site.published / DATABASE).resolve(), read_only=True) as published:
            found = published.sql("select location from features.spark_tables").fetchall()
        kept |= {below_storage(location) for (location,) in found}
    engine.catalog.remove_all_but(kept)


def _copies(engine: SparkEngine, model: Node) -> Iterator[Node]:
    """The model as the DuckDB file has it; nothing for a feature table that stays in Spark."""
    schema, name, parents = model["schema"], model["alias"], model["depends_on"]["nodes"]
    if not is_built(model) or schema not in ("marts", "features"):
        yield model
    elif model["package_name"] == "wardcast" and parents and _REGISTRY_SOURCE in parents[0]:
        # A view, so that a publication includes the rows that it issues itself.
        engine.connection.execute(
            f"create schema if not exists marts; create or replace view marts.{identifier(name)} "
            f"as from registry.{parents[0].removeprefix(_REGISTRY_SOURCE)}"
        )
        yield _in_duckdb(model)
    elif schema == "marts" or name in _SMALL_FEATURES:
        engine.in_duckdb(f"{schema}.{name}")
        yield _in_duckdb(model)
    elif name in _CURRENT_FEATURES:
        engine.copy_to_duckdb(f"features.current_{name}", _in_hospital(engine, name))
        description = f"{model['description']} Only patients who are in hospital are here."
        yield _in_duckdb({**model, "alias": f"current_{name}", "description": description})


def _in_hospital(engine: SparkEngine, name: str) -> ibis.Table:
    patients = engine.table("marts", "worklist").select("patient_id")
    return engine.table("features", name).semi_join(patients, "patient_id")


def _in_duckdb(model: Node) -> Node:
    return {**model, "relation_name": f"{identifier(model['schema'])}.{identifier(model['alias'])}"}
