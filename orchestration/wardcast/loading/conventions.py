"""Telling from a whole column whether its dates put the day first, and its decimal mark."""

from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.scans import Conventions, Scan, cell, cells_query
from wardcast.loading.tables import Column, Table
from wardcast.loading.text_values import COMMA_NUMBER, NUMERIC_DATE, POINT_NUMBER, bare_number
from wardcast.settings import Settings

# Stands for the convention of a column that needs one and does not show it.
OPEN = "open"
# The same where the only doubt is a point before three digits, as in 7.352.
_OPEN_POINT = "open point"
# A few mistyped values do not overrule the rest.
_CLEAR_MAJORITY = 0.9


def observe(connection: DuckDBPyConnection, table: Table, scan: Scan) -> dict[str, str]:
    """What each column's values show. A column that reads the same either way is left out."""
    columns = [c for c in table.columns if c.kind in ("time", "number") and scan.is_text(c)]
    if not columns:
        return {}
    votes = ", ".join(f"histogram({_vote(column)})" for column in columns)
    tallies = connection.sql(f"select {votes} from ({cells_query(table, scan)})").fetchall()[0]
    shown = {}
    for column, tally in zip(columns, tallies, strict=True):
        counts = dict(tally or {})
        telling = {vote: n for vote, n in counts.items() if vote not in (OPEN, _OPEN_POINT)}
        leader = max(telling, key=telling.__getitem__, default=None)
        if leader and telling[leader] >= _CLEAR_MAJORITY * sum(telling.values()):
            shown[column.name] = leader
        elif leader and column.kind == "number" and counts == telling:
            # Both marks occur, but no value depends on which is the rule.
            shown[column.name] = leader
        elif leader or OPEN in counts:
            shown[column.name] = OPEN
        elif counts:
            shown[column.name] = _OPEN_POINT
    return shown


def settle(
    table: Table,
    shown: Conventions,
    other_files: Iterable[Conventions],
    settings: Settings,
    file_name: str,
) -> dict[str, str]:
    """Fill in what a file leaves open, from its setting or else from the table's other files."""
    others = list(other_files)
    settled = dict(shown)
    for column in table.columns:
        if not shown.get(column.name, "").startswith(OPEN):
            continue
        setting = settings["date_order" if column.kind == "time" else "decimal_mark"]
        elsewhere = [other[column.name] for other in others if column.name in other]
        # With no comma anywhere in a column, 7.352 is what it seems.
        usual = "." if shown[column.name] == _OPEN_POINT else None
        choice = setting or usual or _agreed(elsewhere)
        if not choice:
            raise WardcastError(_question(column, file_name))
        settled[column.name] = choice
    return settled


def _agreed(conventions: Sequence[str]) -> str | None:
    chosen = {convention for convention in conventions if not convention.startswith(OPEN)}
    return chosen.pop() if len(chosen) == 1 else None


def _vote(column: Column) -> str:
    text = cell(column)
    if column.kind == "time":
        first, second = (
            f"try_cast(regexp_extract({text}, '{NUMERIC_DATE}', {group}) as integer)"
            for group in (1, 2)
        )
        return f"""case
            when not regexp_matches({text}, '{NUMERIC_DATE}') then null
            when {first} > 12 and {second} <= 12 then 'dmy'
            when {second} > 12 and {first} <= 12 then 'mdy'
            when {first} <= 12 then '{OPEN}'
        end"""
    point, comma = (
        f"regexp_full_match({bare_number(text)}, '{pattern}')"
        for pattern in (POINT_NUMBER, COMMA_NUMBER)
    )
    return f"""case
        when not regexp_matches({text}, '[.,]') then null
        when {point} then case
            when not {comma} then '.' when contains({text}, ',') then '{OPEN}' else '{_OPEN_POINT}'
        end
        when {comma} then ','
    end"""


def _question(column: Column, file_name: str) -> str:
    if column.kind == "time":
        return (
            f"{file_name}: the dates in {column.name} do not show whether the day or the month "
            "comes first. Set date_order to dmy or mdy, or write dates as YYYY-MM-DD."
        )
    return (
        f"{file_name}: the numbers in {column.name} do not show whether a comma marks decimals "
        'or thousands. Set decimal_mark to "," or ".".'
    )
