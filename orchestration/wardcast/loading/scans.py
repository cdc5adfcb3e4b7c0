"""The query that turns the cells of files into a table's typed rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wardcast.loading import text_values
from wardcast.loading.tables import Column, Table
from wardcast.sql import identifier, literal

# For each column that needs one, its date order or its decimal mark.
Conventions = Mapping[str, str]

_EXPECTED = {"time": "a date", "number": "a number", "integer": "a whole number"}
_FLOATS = ("FLOAT", "DOUBLE", "DECIMAL")


@dataclass(frozen=True)
class Scan:
    """Files of one layout. `cells` gives each column that they have its SQL and DuckDB type."""

    source: str
    cells: Mapping[str, Sequence[str]]
    file_name: str
    clean: Sequence[str] = ()

    def is_text(self, column: Column) -> bool:
        return column.name in self.cells and self.cells[column.name][1] == "VARCHAR"


NO_FILES = Scan("(select 1 where false)", {}, "cast(null as varchar)")


def fault(column: Column) -> str:
    """What `_unreadable` says of a value that its column cannot hold."""
    return f"{column.name} is not {_EXPECTED.get(column.kind, 'yes or no')}"


def cell(column: Column) -> str:
    return identifier(f"_cell_{column.name}")


def cells_query(table: Table, scan: Scan) -> str:
    """Each column as the file has it, trimmed, and null where it is empty."""
    cells = []
    for column in table.columns:
        sql, stored = scan.cells.get(column.name, ("null", ""))
        if stored == "VARCHAR" and column.name not in scan.clean:
            sql = text_values.cleaned(sql, column)
        elif stored in ("FLOAT", "DOUBLE"):
            sql = f"if(isnan({sql}), null, {sql})"
        cells.append(f"{sql} as {cell(column)}")
    return f"select {', '.join(cells)}, {scan.file_name} as _file from {scan.source}"


def rows_query(
    table: Table, scan: Scan, conventions: Conventions, timezone: str, skip_blank: bool = False
) -> str:
    """The declared columns, COLUMN_is_date beside each timestamp, `_file` and `_unreadable`."""

    def with_values(query: str, columns: Sequence[Column]) -> str:
        values = [
            f"{_value(column, scan, conventions.get(column.name), timezone)} "
            f"as {identifier(column.name)}"
            for column in columns
        ]
        return f"select {', '.join(['*', *values])} from ({query})"

    query = cells_query(table, scan)
    if skip_blank:
        filled = " or ".join(f"{cell(column)} is not null" for column in table.columns)
        query = f"from ({query}) where {filled}"
    # The filter's own columns are read first, so that a row it drops costs little.
    words = re.findall(r"\w+", (table.where or "").lower())
    first = [column for column in table.columns if column.name.lower() in words]
    if table.where:
        query = f"from ({with_values(query, first)}) where {table.passes}"
    query = with_values(query, [column for column in table.columns if column not in first])

    selected, faults = [], ["when false then cast(null as varchar)"]
    for column in table.columns:
        name = identifier(column.name)
        value = f"if(isfinite({name}), {name}, null)" if column.kind in ("number", "time") else name
        selected.append(f"{value} as {name}")
        if column.data_type == "timestamp":
            selected.append(f"{_is_date(column, scan)} as {identifier(f'{column.name}_is_date')}")
        if column.kind != "text" and column.name in scan.cells:
            faults.append(
                f"when {cell(column)} is not null and {value} is null then {literal(fault(column))}"
            )
    unreadable = f"case {' '.join(faults)} end as _unreadable"
    return f"select {', '.join(selected)}, _file, {unreadable} from ({query})"


def _value(column: Column, scan: Scan, convention: str | None, timezone: str) -> str:
    value = cell(column)
    if column.name not in scan.cells:
        return f"cast(null as {column.data_type})"
    stored = scan.cells[column.name][1]
    if column.kind == "text" and stored.startswith(_FLOATS):
        # Data frames store whole-number identifiers as floats once one of them is missing.
        whole = f"cast(try_cast({value} as hugeint) as varchar)"
        return f"if({value} = floor({value}), {whole}, cast({value} as varchar))"
    if column.kind == "integer":
        # A cast alone would round 113.5.
        whole = f"try_cast({value} as {column.data_type})"
        return f"if({whole} = try_cast({value} as double), {whole}, null)"
    text = f"cast({value} as varchar)"
    if column.kind == "boolean" and stored != "BOOLEAN":
        return text_values.boolean_from(text)
    if column.kind == "time" and stored == "TIMESTAMP WITH TIME ZONE":
        value = f"timezone({literal(timezone)}, {value})"
    elif column.kind == "time" and not stored.startswith(("TIMESTAMP", "DATE")):
        # Two digits cannot tell the year of a birth.
        short_years = column.data_type == "timestamp"
        value = text_values.time_from(text, convention, timezone, short_years)
    elif column.kind == "number" and stored == "VARCHAR":
        value = text_values.number_from(value, convention)
    return f"try_cast({value} as {column.data_type})"


def _is_date(column: Column, scan: Scan) -> str:
    stored = scan.cells.get(column.name, ("", "TIMESTAMP"))[1]
    if stored.startswith("TIMESTAMP"):
        return "false"
    has_clock = f"contains(cast({cell(column)} as varchar), ':')"
    return f"({identifier(column.name)} is not null and not {has_clock})"
