"""One hospital, built once on each engine and scored there by the same stored models.

With WARDCAST_TEST_CLUSTER set, Spark builds it on a standalone master with two workers.
"""

import os
import shutil
from contextlib import contextmanager
from functools import partial

import duckdb
import pytest
from filelock import FileLock

from tests.conftest import QUICK_SETTINGS
from tests.sites import make_site, wardcast
from tests.spark import cluster
from tests.spark.dirty_hospital import SETTINGS, write_hospital
from tests.spark.sites import make_spark_site, spark_table
from wardcast.operations.versions import export_version
from wardcast.registry import Registry
from wardcast.site import Site
from wardcast.tasks import TASK_NAMES


@contextmanager
def _once(folder):
    """Whether this test process is the one to fill a folder that all of them share."""
    done = folder.with_suffix(".done")
    with FileLock(f"{folder}.lock"):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
        yield not done.exists()
        done.touch()


@pytest.fixture(scope="session")
def engines_folder(trained_site):
    """Holds the feed in `data`, and an exported version of each task."""
    folder = trained_site.folder.parents[1] / "engines"
    with _once(folder) as is_due:
        if is_due:
            write_hospital(folder / "data")
            with duckdb.connect(trained_site.warehouse, read_only=True) as connection:
                registry = Registry(connection)
                for task in TASK_NAMES:
                    export_version(registry, registry.active(task).name, folder / task)
    return folder


def _build(site, engines_folder):
    for task in TASK_NAMES:
        wardcast("models", "import", engines_folder / task, "--site", site.folder)
    wardcast("run", "--site", site.folder)


@pytest.fixture(scope="session")
def duckdb_site(engines_folder):
    folder, data = engines_folder / "duckdb", engines_folder / "data"
    with _once(folder) as is_due:
        if is_due:
            _build(make_site(folder, data, **QUICK_SETTINGS, **SETTINGS), engines_folder)
    return Site.at(folder)


@pytest.fixture(scope="session")
def spark_site(engines_folder):
    if not shutil.which("java"):
        pytest.skip("Spark needs Java.")
    folder, data = engines_folder / "St Mary's spark", engines_folder / "data"
    make = partial(make_spark_site, folder, data, **QUICK_SETTINGS, **SETTINGS)
    with _once(folder) as is_due:
        if is_due and os.environ.get("WARDCAST_TEST_CLUSTER"):
            with cluster.standalone_cluster(engines_folder / "cluster") as master:
                spark = {"master": master, "storage": "spark", "properties": cluster.PROPERTIES}
                _build(make(spark), engines_folder)
        elif is_due:
            _build(make(), engines_folder)
    return Site.at(folder)


@pytest.fixture(scope="session")
def read_spark(spark_site):
    """Gives a table of the Spark site's, such as "features.cdi_days", as Arrow."""
    return partial(spark_table, spark_site)
