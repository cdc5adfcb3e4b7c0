"""The record of each run, with its time per stage."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from duckdb import DuckDBPyConnection

from wardcast.run import Run

_ADD = "insert into registry.runs values (?, timezone('UTC', ?::timestamptz), 'unfinished', ?, ?)"


@contextmanager
def timed_stage(connection: DuckDBPyConnection, run: Run, stage: str) -> Iterator[None]:
    start = perf_counter()
    yield
    connection.execute(_ADD, [run.run_id, run.started_at, stage, perf_counter() - start])


def record_models(connection: DuckDBPyConnection, run: Run) -> None:
    """Add the time that dbt's models took, by schema, and say how the run ended."""
    schemas = {model["unique_id"]: model["schema"] for model in run.models}
    seconds: dict[str, float] = defaultdict(float)
    for node, outcome in run.outcomes.items():
        if not node.startswith("operation."):
            seconds[schemas.get(node, "tests")] += outcome["seconds"]
    for stage, total in seconds.items():
        connection.execute(_ADD, [run.run_id, run.started_at, stage, total])
    record_status(connection, run, "failed" if run.failed else "built")


def record_status(connection: DuckDBPyConnection, run: Run, status: str) -> None:
    connection.execute("update registry.runs set status = ? where run_id = ?", [status, run.run_id])
