"""Loading the MIMIC-IV demo, copied to 100 million chart rows, beside DuckDB's bare scan."""

import argparse
import gzip
import math
import resource
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tests.input.loader import source_nodes
from tests.shared_data import ROOT
from wardcast.loading import load_sources
from wardcast.paths import DBT_PROJECT
from wardcast.settings import default_settings
from wardcast.site import Site

CHART = "icu/chartevents.csv.gz"


def enlarge(demo: Path, folder: Path, chart_rows: int) -> None:
    """Repeat the chart, which gzip allows without compressing it again. Loading is row by row."""
    shutil.copytree(demo, folder, copy_function=shutil.copyfile)
    for path in (folder, *folder.iterdir()):
        path.chmod(0o700)
    header, body = gzip.decompress((demo / CHART).read_bytes()).split(b"\n", 1)
    # The demo leaves storetime empty and the full release does not.
    cells = [line.split(b",", 6) for line in body.splitlines()]
    copy = gzip.compress(b"".join(b",".join([*c[:5], c[4], c[6]]) + b"\n" for c in cells), 6)
    with (folder / CHART).open("wb") as out:
        out.write(gzip.compress(header + b"\n"))
        out.writelines([copy] * math.ceil(chart_rows / len(cells)))


def bare_scan(folder: Path) -> int:
    """Read every cell of the chart as text, and keep nothing."""
    sql = "select count(*), count(columns(*)) from read_csv(?, all_varchar = true)"
    return duckdb.connect().execute(sql, [str(folder / CHART)]).fetchall()[0][0]


def load(folder: Path) -> int:
    """Load every file that the source reads. Returns the chart rows that were kept or counted."""
    sources = DBT_PROJECT / "models" / "sources"
    texts = [path.read_text(encoding="utf-8") for path in sources.glob("mimic*/*.yml")]
    nodes = [node for text in texts for node in source_nodes(text)]
    settings = {**default_settings("mimic4"), "data_path": str(folder), "mapped_tables": []}
    config = {"preserve_insertion_order": False, "memory_limit": "6GiB"}
    with duckdb.connect(folder / "warehouse.duckdb", config=config) as connection:
        load_sources(connection, Site(folder), settings, nodes)
        sql = "select sum(row_count) from raw.source_rows where file = ?"
        return connection.execute(sql, [CHART]).fetchall()[0][0]


def timed(work: Callable[[Path], int], folder: Path) -> tuple[int, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(folder), time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    chart_rows = 5_000_000 if parser.parse_args().small else 100_000_000
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "mimic"
        enlarge(ROOT / "mimic-iv-demo", folder, chart_rows)
        scanned, loaded = timed(bare_scan, folder), timed(load, folder)
    if scanned[0] != loaded[0]:
        raise SystemExit(f"The scan saw {scanned[0]} chart rows and the loader {loaded[0]}.")
    print(f"{scanned[0]:,} chart rows{'seconds':>12}{'CPU seconds':>14}")
    for name, (_, wall, cpu) in (("DuckDB's bare scan", scanned), ("wardcast", loaded)):
        print(f"{name:<22}{wall:>12.1f}{cpu:>14.1f}")
    print(f"{'ratio':<22}{loaded[1] / scanned[1]:>12.2f}{loaded[2] / scanned[2]:>14.2f}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")


if __name__ == "__main__":
    main()
