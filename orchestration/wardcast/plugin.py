"""The dbt-duckdb plugin through which dbt's hooks load files before a run and publish after it."""

from pathlib import Path

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading import load_sources
from wardcast.settings import check_settings
from wardcast.site import Site


class Plugin(BasePlugin):
    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self._connection = conn

    def store(self, target_config: TargetConfig) -> None:
        assert self.creds and target_config.location
        site = Site.at(Path(self.creds.path).parent)
        run = target_config.config
        try:
            with self._connection.cursor() as connection:
                if target_config.location.format == "start":
                    site.check()
                    check_settings(run["settings"])
                    load_sources(connection, site, run["settings"], run["sources"])
        except WardcastError as error:
            raise DbtRuntimeError(str(error)) from None
