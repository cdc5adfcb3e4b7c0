"""dbt-spark, with what a site needs besides: its own session, Python models, and the two hooks."""

import atexit
import traceback
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from dbt.adapters import spark
from dbt.adapters.base import AdapterPlugin, available
from dbt.adapters.contracts.connection import AdapterResponse, Connection
from dbt.adapters.spark import SparkConnectionManager, SparkCredentials
from dbt.adapters.spark.connections import SparkConnectionMethod
from dbt_common.exceptions import DbtRuntimeError

from wardcast.operations.session import open_warehouse
from wardcast.plugin import as_dbt_error, log_to_dbt
from wardcast.run import Run
from wardcast.site import Site
from wardcast.spark.engine import SparkEngine
from wardcast.spark.hooks import finish_run, start_run
from wardcast.spark.session import open_spark

_TYPE = "wardcast_spark"
_OPENING = Lock()


@dataclass
class SiteCredentials(SparkCredentials):
    site: str = "."
    host: str = "session"
    schema: str = "main"
    method: SparkConnectionMethod = SparkConnectionMethod.SESSION

    def __post_init__(self) -> None:
        super().__post_init__()
        # dbt-spark would switch ANSI mode off, and with it the errors that DuckDB also gives.
        self.server_side_parameters = {}

    @property
    def type(self) -> str:
        return _TYPE


@cache
def _engine(folder: str) -> SparkEngine:
    """The site stays locked, and its session open, until dbt ends."""
    log_to_dbt()
    site = Site.at(Path(folder))
    with ExitStack() as stack:
        engine = stack.enter_context(open_spark(site, stack.enter_context(open_warehouse(site))))
        atexit.register(stack.pop_all().close)
    return engine


class SiteConnections(SparkConnectionManager):
    TYPE = _TYPE

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        assert isinstance(connection.credentials, SiteCredentials)
        with _OPENING, as_dbt_error():
            _engine(connection.credentials.site)
        return super().open(connection)


# dbt finds a version by the name of this class.
class SparkAdapter(spark.SparkAdapter):
    ConnectionManager = SiteConnections

    @available
    def store_relation(
        self, _plugin: str, _relation: None, _columns: list, _path: str, step: str, run: Any
    ) -> None:
        """What the hooks call on dbt-duckdb, so that they are the same on both engines."""
        folder = self.config.credentials.site
        with as_dbt_error():
            hook = {"start": start_run, "finish": finish_run}[step]
            hook(_engine(folder), Site.at(Path(folder)), Run(**run))

    def submit_python_job(self, parsed_model: dict, compiled_code: str) -> AdapterResponse:
        """Run the model in this process, with the engine for its `session`."""
        engine = _engine(self.config.credentials.site)
        module: dict[str, Any] = {}
        try:
            with as_dbt_error(), engine.lock:
                exec(compile(compiled_code, parsed_model["path"], "exec"), module)
                rows = module["model"](module["dbtObj"](engine.spark.table), engine)
                engine.write(f"{parsed_model['schema']}.{parsed_model['alias']}", rows)
        except DbtRuntimeError:
            raise
        except Exception:
            raise DbtRuntimeError(f"Python model failed:\n{traceback.format_exc()}") from None
        return AdapterResponse(_message="OK")


PLUGIN = AdapterPlugin(
    adapter=SparkAdapter,  # type: ignore[arg-type]
    credentials=SiteCredentials,
    include_path=str(Path(__file__).parent / "adapter_project"),
    dependencies=["spark"],
    project_name=f"dbt_{_TYPE}",
)
