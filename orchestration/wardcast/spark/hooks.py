"""What happens on a Spark site before dbt builds its first model, and after its last."""

from dataclasses import replace

from wardcast import hooks
from wardcast.loading.tables import Table
from wardcast.run import Run
from wardcast.site import Site, check_spark_can_run
from wardcast.spark.config import SparkConfig
from wardcast.spark.engine import SparkEngine
from wardcast.spark.inputs import origins, read_table
from wardcast.spark.publishing import hand_over, remove_unused_tables

_FORGOTTEN = "registry.forgotten"


def start_run(engine: SparkEngine, site: Site, run: Run) -> None:
    """The site's DuckDB file loads and checks what is small, and Spark is given a copy."""
    check_spark_can_run(run.settings)
    connection = engine.connection
    forgets = bool(connection.sql(f"from {_FORGOTTEN} limit 1").fetchall())
    tables = [Table.from_node(node, forgets) for node in run.sources]
    contract = [table for table in tables if table.source == "contract"]
    for_executors = origins(contract, SparkConfig.of(site).tables, run.settings)
    not_loaded = [*run.settings["mapped_tables"], *(table.name for table in for_executors)]
    settings = {**run.settings, "mapped_tables": not_loaded}
    hooks.start_run(connection, site, replace(run, settings=settings, is_full_refresh=True))
    remove_unused_tables(engine, site)

    engine.write(_FORGOTTEN, connection.sql(f"from {_FORGOTTEN}"))
    for table, origin in for_executors.items():
        rows, missing = read_table(engine.spark, table, origin, run.settings)
        engine.write(_name(table), rows)
        connection.execute(
            "update raw.input_tables set row_count = ?, missing_columns = ? where source_table = ?",
            [engine.spark.table(_name(table)).count(), ", ".join(missing) or None, table.name],
        )
    found = connection.sql("select table_schema, table_name from information_schema.tables")
    loaded = set(found.fetchall())
    read = {parent for model in run.models for parent in model["depends_on"]["nodes"]}
    for table, node in zip(tables, run.sources, strict=True):
        is_read = node["unique_id"] in read or table.source == "dictionaries"
        if is_read and table not in for_executors and (table.schema, table.identifier) in loaded:
            engine.write(_name(table), connection.sql(f"from {table.relation}"))


def finish_run(engine: SparkEngine, site: Site, run: Run) -> None:
    folders = engine.catalog.save()
    if run.is_complete and not run.failed:
        run = hand_over(engine, run, folders)
    hooks.finish_run(engine.connection, site, run)
    remove_unused_tables(engine, site)


def _name(table: Table) -> str:
    return f"{table.schema}.{table.identifier}"
