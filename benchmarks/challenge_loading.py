"""Loading the 2019 challenge's files, one for each patient, beside DuckDB's glob over them.

Each stores the same typed columns in a database file. The usual glob reads every file's header and
is told the types, since its own detection rounds values. It is also timed when told the order of
the columns, which is quicker and would misread a file that has another.
"""

import argparse
import tarfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from tests.input.loader import load, source_nodes
from tests.shared_data import ROOT
from wardcast.paths import DBT_PROJECT

ARCHIVE = ROOT / "challenge-2019" / "training.tar.xz"
_SOURCES = DBT_PROJECT / "models" / "sources" / "challenge2019" / "_challenge2019.yml"
RECORDS = source_nodes(_SOURCES.read_text(encoding="utf-8"))[0]
NUMBERS = [name for name in RECORDS["columns"] if name != "patient_id"]


def unpack(folder: Path, files: int | None) -> None:
    with tarfile.open(ARCHIVE) as archive:
        records = (member for member in archive if member.name.endswith(".psv"))
        archive.extractall(folder, islice(records, files), filter="data")


def by_glob(connection: DuckDBPyConnection, data: Path) -> None:
    _glob(connection, data, "globbed", f"types = {dict.fromkeys(NUMBERS, 'double')}")


def by_blind_glob(connection: DuckDBPyConnection, data: Path) -> None:
    header = next(data.rglob("*.psv")).read_text(encoding="utf-8").splitlines()[0]
    columns = dict.fromkeys(header.split("|"), "double")
    _glob(connection, data, "blind", f"auto_detect = false, header = true, columns = {columns}")


def _glob(connection: DuckDBPyConnection, data: Path, table: str, options: str) -> None:
    connection.execute(
        f"""
        create table {table} as
        select parse_filename(filename, true) as patient_id, {", ".join(NUMBERS)}
        from read_csv(?, delim = '|', nullstr = 'NaN', filename = true, {options})
        """,
        [f"{data}/**/*.psv"],
    )


def by_wardcast(connection: DuckDBPyConnection, data: Path) -> None:
    load(data, RECORDS, connection=connection, source="challenge2019")


def timed(
    work: Callable[[DuckDBPyConnection, Path], None], data: Path, database: Path
) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    with duckdb.connect(database, config={"preserve_insertion_order": False}) as connection:
        work(connection, data)
    return time.perf_counter() - wall, time.process_time() - cpu


def agreed_rows(database: Path) -> int:
    columns = ", ".join(RECORDS["columns"])
    totals = f"select count(*), sum(hash(hash({columns}))) from {{}}"
    with duckdb.connect(database, read_only=True) as connection:
        loaded, *globbed = (
            connection.sql(totals.format(table)).fetchall()[0]
            for table in ("raw.challenge_records", "globbed", "blind")
        )
    if set(globbed) != {loaded}:
        raise SystemExit(f"The globs' rows and hashes, {globbed}, are not wardcast's {loaded}.")
    return loaded[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data, database = Path(scratch) / "data", Path(scratch) / "rows.duckdb"
        unpack(data, 500 if options.small else None)
        ways = {"wardcast": by_wardcast, "glob": by_glob, "glob, told the order": by_blind_glob}
        times = {name: timed(work, data, database) for name, work in ways.items()}
        print(f"{len([*data.rglob('*.psv')]):,} files; {agreed_rows(database):,} rows, all alike")
    print(f"{'':<22}{'seconds':>10}{'CPU seconds':>14}{'times wardcast':>17}")
    for name, (wall, cpu) in times.items():
        print(f"{name:<22}{wall:>10.1f}{cpu:>14.1f}{wall / times['wardcast'][0]:>17.1f}")


if __name__ == "__main__":
    main()
