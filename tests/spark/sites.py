"""Making Spark sites for tiny data, and reading their tables without Spark."""

import pyarrow.parquet as pq
import yaml

from wardcast.site import Site
from wardcast.spark.catalog import read_catalog
from wardcast_features.spark import with_zone

_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"
# On a few thousand rows, compiling and planning cost more than they save.
QUICK_PROPERTIES = {
    "spark.driver.memory": "2g",
    "spark.driver.extraJavaOptions": _QUICK_JVM,
    "spark.executor.extraJavaOptions": _QUICK_JVM,
    "spark.sql.shuffle.partitions": 1,
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.adaptive.enabled": False,
}


def make_spark_site(folder, data, spark=None, **settings):
    """`spark` holds the entries of spark.yml that differ from a quick local session's."""
    site = Site.create(folder, "contract", data, settings, engine="spark")
    config = {"master": "local[1]", **(spark or {})}
    config["properties"] = QUICK_PROPERTIES | config.get("properties", {})
    site.spark_file.write_text(yaml.safe_dump(config))
    return site


def spark_table(site, relation):
    """A table, such as features.cdi_days, as Arrow. Views are not stored."""
    folder = site.folder / "spark" / read_catalog(site)["tables"][relation]["folder"]
    return with_zone(pq.read_table(folder), None)
