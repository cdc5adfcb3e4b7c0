"""The dbt-duckdb plugin through which dbt's hooks load files before a run and publish after it."""

import atexit
import gc
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection, IOException
from filelock import BaseFileLock

from wardcast.errors import WardcastError, hide_tracebacks
from wardcast.hooks import finish_run, start_run
from wardcast.run import Run
from wardcast.site import Site


class _ToDbtLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        AdapterLogger("wardcast").info("{}", record.getMessage())


def log_to_dbt() -> None:
    log = logging.getLogger("wardcast")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_ToDbtLog()], False


def _collect_garbage_less_often() -> None:
    """Searching the objects of dbt and torch for cycles, also at exit, costs a run seconds."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


class Plugin(BasePlugin):
    _lock: BaseFileLock | None = None

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        hide_tracebacks()
        _collect_garbage_less_often()
        # Everything that a run writes holds patient data.
        os.umask(0o077)
        log_to_dbt()

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        with as_dbt_error():
            self._site = Site.at(Path(creds.path).parent)
            self._lock = self._lock or self._site.lock()

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: TargetConfig) -> None:
        assert target_config.location
        step = {"start": start_run, "finish": finish_run}[target_config.location.format]
        with as_dbt_error(), self._connection.cursor() as connection:
            step(connection, self._site, Run(**target_config.config))


@contextmanager
def as_dbt_error() -> Iterator[None]:
    try:
        yield
    except (WardcastError, OSError, IOException) as error:
        raise DbtRuntimeError(str(error)) from None
