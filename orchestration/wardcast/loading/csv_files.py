"""Parsing CSV files into the table that keeps their rows."""

import csv
import gzip
import io
from collections.abc import Mapping, Sequence
from itertools import islice

from duckdb import DuckDBPyConnection

from wardcast.errors import WardcastError
from wardcast.loading.conventions import observe, settle
from wardcast.loading.dropped_rows import insert_and_count
from wardcast.loading.files import File, match_columns, plain_name, reading
from wardcast.loading.forgotten import without_forgotten
from wardcast.loading.ledger import FileRecord
from wardcast.loading.scans import Conventions, Scan, fault, rows_query
from wardcast.loading.tables import Table
from wardcast.settings import Settings
from wardcast.sql import literal

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_HEADER_WITHIN_CHARACTERS = 100_000
_CURE = "Save it as CSV in UTF-8, with one kind of line ending throughout."
_MALFORMED = """case
    when bool_or(error_type = 'LINE SIZE OVER MAXIMUM') then 'row is too long'
    when bool_or(error_type = 'INVALID ENCODING') then 'row is not UTF-8'
    when bool_or(error_type = 'UNQUOTED VALUE') then 'row has a stray quote'
    else 'row has too few or too many columns'
end || ' (row ' || line || ')'"""
# DuckDB reports an open quote as one bad row, whatever it swallows. It shows at most 10,000 bytes
# of that row, or, once the row's start has left its buffers, the row before instead.
_MAY_HIDE_ROWS = r"""
    error_type in ('UNQUOTED VALUE', 'LINE SIZE OVER MAXIMUM')
        and regexp_matches(csv_line, '\S\s*[\r\n]\s*\S')
    or error_type = 'UNQUOTED VALUE'
        and (strlen(csv_line) >= 10000 or byte_position > line_byte_position + strlen(csv_line))"""


def parse_files(
    connection: DuckDBPyConnection,
    table: Table,
    files: Sequence[File],
    records: Mapping[str, FileRecord],
    settings: Settings,
) -> None:
    """Add files' rows to `table.parsed` and fill in their records; `records` has every file's."""
    again = []
    for file in files:
        record = records[file.name]
        with reading(file, _CURE):
            scan = _scan(table, file, settings)
            record.cells = scan.cells
            # Clean input is done in this one pass, and only other input is looked at as a whole.
            _insert(connection, table, file, scan, {}, record, settings)
            doubts = {
                fault(column) for column in table.columns if column.kind in ("time", "number")
            }
            if doubts & record.faults.keys() or settings["decimal_mark"] == ",":
                record.conventions = observe(connection, table, scan)
                again.append((file, scan))
    for file, scan in again:
        record = records[file.name]
        others = (other.conventions for other in records.values())
        if conventions := settle(table, record.conventions, others, settings, file.name):
            with reading(file, _CURE):
                connection.execute(f"delete from {table.parsed} where _file = ?", [file.name])
                _insert(connection, table, file, scan, conventions, record, settings)


def _scan(table: Table, file: File, settings: Settings) -> Scan:
    skip, separator, headings = _find_header(table, file)
    positions = match_columns(table, headings, file)
    columns = {f"c{position}": "varchar" for position in range(len(headings))}
    compression = "gzip" if file.path.suffix.lower() == ".gz" else "none"
    # UTF-8 takes up to four bytes for a character.
    line_bytes = max(2_000_000, 4 * settings["max_note_characters"] + 10_000)
    source = f"""read_csv(
        {file.sql}, auto_detect = false, header = true, skip = {skip}, columns = {columns},
        delim = {literal(separator)}, quote = '"', escape = '"', compression = '{compression}',
        max_line_size = {line_bytes}, hive_partitioning = false, store_rejects = true
    )"""
    cells = {name: (f"c{position}", "VARCHAR") for name, position in positions.items()}
    return Scan(source, cells, literal(file.name))


def _find_header(table: Table, file: File) -> tuple[int, str, list[str]]:
    """The first line that names most of the columns: its number, separator and headings.

    DuckDB's own detection can take a titled or ragged file for one column, and says nothing.
    """
    opener = gzip.open if file.path.suffix.lower() == ".gz" else open
    with opener(file.path, "rt", encoding="utf-8-sig", errors="replace") as stream:
        lines = islice(io.StringIO(stream.read(_HEADER_WITHIN_CHARACTERS)), _HEADER_WITHIN_LINES)
    names = {plain_name(column.name) for column in table.columns}
    candidates = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for number, line in enumerate(lines)
        for separator in _SEPARATORS
    ]

    def named(candidate: tuple[int, str, list[str]]) -> int:
        return len(names.intersection(map(plain_name, candidate[2])))

    best = max(candidates, key=named, default=None)
    if not best or not named(best):
        wanted = [column.name for column in table.columns if column.required]
        raise WardcastError(
            f"{file.name} has no header row. Save it as CSV in UTF-8, with a line near the top "
            f"that names the columns, among them {', '.join(wanted or sorted(names))}."
        )
    return best


def _insert(
    connection: DuckDBPyConnection,
    table: Table,
    file: File,
    scan: Scan,
    conventions: Conventions,
    record: FileRecord,
    settings: Settings,
) -> None:
    """Add one file's rows, with a row of nulls for each malformed line."""
    forget_rejects = "drop table if exists reject_errors; drop table if exists reject_scans"
    connection.execute(forget_rejects)

    # A blank row has no item, and is counted with those that the filter drops.
    skip_blank = not table.count_by

    def insertion(table: Table, scan: Scan) -> str:
        rows = rows_query(table, scan, conventions, settings["timezone"], skip_blank)
        return f"insert into {table.parsed} {without_forgotten(table, rows, is_cheap=False)}"

    if table.count_by:
        record.dropped = insert_and_count(connection, table, scan, insertion)
    else:
        connection.execute(insertion(table, scan))
    for (line,) in connection.execute(
        f"select line from reject_errors where {_MAY_HIDE_ROWS} order by line limit 1"
    ).fetchall():
        raise WardcastError(
            f"{file.name}: a quote opened near row {line} is not closed, so the rows after it "
            'cannot be told apart. Close it, and write a quote inside a value as "".'
        )
    connection.execute(
        f"insert into {table.parsed} by name select ? as _file, {_MALFORMED} as _unreadable "
        r"from reject_errors where regexp_matches(csv_line, '[^\s,;|]') group by line",
        [file.name],
    )
    connection.execute(forget_rejects)
    counts = dict(
        connection.execute(
            f"select split_part(_unreadable, ' (', 1), count(*) from {table.parsed} "
            "where _file = ? group by all",
            [file.name],
        ).fetchall()
    )
    record.row_count = sum(counts.values())
    record.faults = {reason: count for reason, count in counts.items() if reason}
