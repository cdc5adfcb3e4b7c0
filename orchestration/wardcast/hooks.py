"""What happens before dbt builds its first model, and after its last."""

import logging
from pathlib import Path

from duckdb import DuckDBPyConnection

from wardcast.loading import load_sources
from wardcast.publishing.publication import publish
from wardcast.registry import Registry
from wardcast.run import Run
from wardcast.settings import check_settings
from wardcast.site import Site

_log = logging.getLogger("wardcast")


def start_run(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    site.check()
    check_settings(run.settings)
    Registry(connection).prepare()
    load_sources(connection, site, run.settings, run.sources)
    is_simulated = (Path(run.settings["data_path"]) / "SIMULATED.txt").exists()
    connection.execute("create schema if not exists refresh")
    connection.execute(
        f"create or replace table refresh.feed as select {is_simulated} is_simulated"
    )


def finish_run(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    if run.failed or not run.is_complete:
        _log.info("Nothing is published: only a complete, successful run publishes.")
        return
    publish(connection, site, run)
    _log.info("Published to %s.", site.published)
