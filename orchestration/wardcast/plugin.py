"""The dbt-duckdb plugin through which dbt's hooks load files before a run and publish after it."""

import logging
import os
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.hooks import finish_run, start_run
from wardcast.run import Run
from wardcast.site import Site


class _ToDbtLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        AdapterLogger("wardcast").info("{}", record.getMessage())


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # Everything that a run writes holds patient data.
        os.umask(0o077)
        log = logging.getLogger("wardcast")
        log.setLevel(logging.INFO)
        log.handlers, log.propagate = [_ToDbtLog()], False

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: TargetConfig) -> None:
        assert self.creds and target_config.location
        step = {"start": start_run, "finish": finish_run}[target_config.location.format]
        try:
            with self._connection.cursor() as connection:
                step(connection, Site.at(Path(self.creds.path).parent), Run(**target_config.config))
        except WardcastError as error:
            raise DbtRuntimeError(str(error)) from None
