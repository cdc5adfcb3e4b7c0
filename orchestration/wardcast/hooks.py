"""What happens before dbt builds its first model, and after its last."""

import logging

from duckdb import DuckDBPyConnection

from wardcast.loading import load_sources
from wardcast.publishing.access import check_group
from wardcast.publishing.issued import check_registry_is_whole, settle
from wardcast.publishing.publication import publish, remove_unused_publications
from wardcast.refresh.feed import prepare_feed_record, record_published_feed
from wardcast.refresh.plan import plan_run, record_success
from wardcast.registry import Registry
from wardcast.run import Run
from wardcast.run_history import record_models, record_status, timed_stage
from wardcast.settings import check_settings
from wardcast.site import Site

_log = logging.getLogger("wardcast")


def start_run(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    site.check()
    check_settings(run.settings)
    check_group(run.settings["published_group"])
    connection.execute(f"set memory_limit = '{run.settings['memory_limit_gib']}GiB'")
    # At DuckDB's own 16 MiB, a refresh stops again and again to rewrite the tables it has touched.
    connection.execute("set checkpoint_threshold = '256MiB'")
    Registry(connection).prepare(site.forgotten())
    # A killed run may have left a publication half made.
    settle(connection, site)
    remove_unused_publications(site)
    check_registry_is_whole(connection, site, run.settings["retrain"])
    with timed_stage(connection, run, "loading"):
        load_sources(connection, site, run.settings, run.sources)
        prepare_feed_record(connection, run)
        plan_run(connection, site, run)


def finish_run(connection: DuckDBPyConnection, site: Site, run: Run) -> None:
    record_models(connection, run)
    if run.failed or not run.is_complete:
        _log.info("Nothing is published: only a complete, successful run publishes.")
        return
    try:
        with timed_stage(connection, run, "publishing"):
            is_new = publish(connection, site, run)
    except Exception:
        _log.error("Publishing failed, and the last publication stands. Is the disk full?")
        record_status(connection, run, "failed")
        raise
    record_published_feed(connection, run)
    record_success(connection)
    record_status(connection, run, "published" if is_new else "unchanged")
    _log.info(f"Published to {site.published}." if is_new else "Nothing new to publish.")
