"""Labels and features for 58,000 simulated admissions with 100 million observations.

They are built from Parquet in time order, beside DuckDB storing the same rows sorted by patient,
and again under a memory limit of 4 GiB. The peers of `landmarks` and `synopsis` then run at this
size, for which they need about 20 GiB.
"""

import argparse
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks import landmarks, synopsis
from benchmarks.dbt_runs import FEATURES, timed_run
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site
from wardcast.sql import literal


def seconds_to_store_sorted(observations: Path, database: Path) -> float:
    start = time.perf_counter()
    with duckdb.connect(database) as connection:
        connection.execute("set enable_progress_bar = false")
        [(rows,)] = connection.execute(
            f"create table observations as from {literal(observations)} order by patient_id"
        ).fetchall()
    seconds = time.perf_counter() - start
    database.unlink()
    print(f"DuckDB stores {rows:,} observations sorted by patient in {seconds:.1f} s")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    options = parser.parse_args()
    hospital = Hospital(100 if options.small else 58_000, readings_per_day=272, monitors=False)
    with tempfile.TemporaryDirectory() as name:
        folder, data = Path(name), Path(name) / "data"
        simulate(data, hospital)
        yardstick = seconds_to_store_sorted(data / "observations.parquet", folder / "sorted.duckdb")
        site = Site.create(folder / "site", "contract", data, {})
        for limit, arguments in {
            "4 GiB": ["--vars", "{memory_limit_gib: 4}"],
            "default": [],
        }.items():
            site.warehouse.unlink(missing_ok=True)
            run = timed_run(site, *FEATURES, *arguments)
            print(
                f"Labels and features, {limit} memory limit: {run.seconds:.1f} s, "
                f"{run.seconds / yardstick:.1f} times that; peak {run.peak_gib:.1f} GiB"
            )
        print(run.parts.droplevel(0).nlargest(10).round(1).to_string(), flush=True)
        landmarks.compare(site)
        synopsis.compare(site, ["polars", "pandas"])


if __name__ == "__main__":
    main()
