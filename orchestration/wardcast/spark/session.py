"""Starting Spark for a site."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from duckdb import DuckDBPyConnection
from pyspark.sql import SparkSession

from wardcast.errors import WardcastError
from wardcast.site import Site
from wardcast.spark.catalog import BUILD_PREFIX, Catalog, catalog_file
from wardcast.spark.config import SparkConfig, scratch_folder
from wardcast.spark.engine import SparkEngine


@contextmanager
def open_spark(site: Site, connection: DuckDBPyConnection) -> Iterator[SparkEngine]:
    """A session with the site's tables. `connection` is its open, and so locked, DuckDB file."""
    config = SparkConfig.of(site)
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise WardcastError("Spark needs Java 17 or 21. Install it, or set JAVA_HOME.")
    if SparkSession.getActiveSession():
        raise WardcastError("A Spark site starts its own session. Stop this process's one first.")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if address := config.properties.get("spark.driver.bindAddress"):
        # Otherwise Spark asks the name server for this machine's address.
        os.environ.setdefault("SPARK_LOCAL_IP", address)
    connection.execute("set enable_progress_bar = false")
    build = {"spark.sql.warehouse.dir": f"{config.storage}/{BUILD_PREFIX}{uuid4().hex}"}
    builder = SparkSession.builder.master(config.master)
    with builder.config(map={**config.properties, **build}).getOrCreate() as spark:
        catalog = Catalog(spark, site, config.storage)
        catalog.restore()
        yield SparkEngine(connection, spark, catalog)


def erase_tables(site: Site, connection: DuckDBPyConnection) -> None:
    """Parquet files cannot lose a row, so all of them go. The next run builds them again."""
    catalog_file(site).unlink(missing_ok=True)
    with open_spark(site, connection) as engine:
        engine.catalog.remove_all_but(())
    # A killed run leaves its shuffle files.
    shutil.rmtree(scratch_folder(site), ignore_errors=True)
