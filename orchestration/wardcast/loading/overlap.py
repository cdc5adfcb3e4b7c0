"""Loading two tables at a time. One core inflates a gzip file, and the others would wait for it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from duckdb import DuckDBPyConnection

from wardcast.loading.ledger import TableRecord
from wardcast.loading.tables import Table

_AT_ONCE = 2


def load_together(
    connection: DuckDBPyConnection,
    tables: Sequence[Table],
    load: Callable[[DuckDBPyConnection, Table], TableRecord],
) -> dict[Table, TableRecord]:
    """Raises the error of the first table that has one, and stops the work on later ones."""
    with ExitStack() as stack:
        cursors = [stack.enter_context(connection.cursor()) for _ in tables]
        pool = stack.enter_context(ThreadPoolExecutor(_AT_ONCE))
        try:
            return dict(zip(tables, pool.map(load, cursors, tables), strict=True))
        except BaseException:
            for cursor in cursors:
                cursor.interrupt()
            raise
