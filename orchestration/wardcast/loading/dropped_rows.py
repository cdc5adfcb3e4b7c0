"""Counting the rows that a table's filter drops, in the same pass that stores the rest.

DuckDB would hold a whole scan in order to feed both an insertion and a count from it. So the one
column passes through a function that counts it, a vector at a time.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import Any
from uuid import uuid4

import pyarrow as pa
from duckdb import DuckDBPyConnection

from wardcast.loading.scans import Scan
from wardcast.loading.tables import Table
from wardcast.sql import identifier

_VECTORS_PER_COUNT = 500


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[Any] = Counter()
        self._waiting: list[pa.Array] = []
        self._lock = Lock()

    def add(self, values: pa.ChunkedArray) -> pa.ChunkedArray:
        with self._lock:
            self._waiting.extend(values.chunks)
            if len(self._waiting) >= _VECTORS_PER_COUNT:
                self.count_waiting()
        return values

    def count_waiting(self) -> None:
        if self._waiting:
            values, counts = pa.chunked_array(self._waiting).value_counts().flatten()
            self.counts.update(dict(zip(values.to_pylist(), counts.to_pylist(), strict=True)))
            self._waiting.clear()


def insert_and_count(
    connection: DuckDBPyConnection,
    table: Table,
    scan: Scan,
    insertion: Callable[[Table, Scan], str],
) -> dict[str, int]:
    """Run the insertion on the rows that pass. Returns how many did not, by `count_by`."""
    column = next(column for column in table.columns if column.name == table.count_by)
    name, kind = identifier(column.name), connection.sqltype(column.data_type)
    # A failed load cannot remove its function, so no name is used twice.
    function = f"tally_{uuid4().hex}"
    value = f"{function}(try_cast({scan.cells[column.name][0]} as {kind})) as {name}"
    cells = ", ".join(sql for sql, _ in scan.cells.values())
    kept = f"(from (select {cells}, {value} from {scan.source}) where {table.passes})"
    tally = _Tally()
    options: dict[str, Any] = {"type": "arrow", "null_handling": "special", "side_effects": True}
    connection.create_function(function, tally.add, [kind], kind, **options)
    connection.execute(insertion(replace(table, where=None), replace(scan, source=kept)))
    connection.remove_function(function)
    tally.count_waiting()
    dropped = connection.execute(
        f"select {name} from (select unnest(cast(? as {kind}[])) as {name}) "
        f"where not {table.passes}",
        [list(tally.counts)],
    ).fetchall()
    return {"" if item is None else str(item): tally.counts[item] for (item,) in dropped}
