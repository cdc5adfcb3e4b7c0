"""A whole first `dbt run` with stored models, as one thing at a time grows tenfold."""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.dbt_runs import TimedRun, timed_run
from benchmarks.simulated_site import trained_elsewhere
from wardcast.operations.backup import restore
from wardcast.paths import DBT_PROJECT
from wardcast.simulator import CALENDAR_END, Hospital, simulate
from wardcast.site import Site


def slow_time(data: Path, _site: Site) -> None:
    """Every stay, order and device lasts ten times as long."""
    for path in data.glob("*.parquet"):
        table = pd.read_parquet(path)
        for column in table.filter(regex="_at$"):
            table[column] = CALENDAR_END - 10 * (CALENDAR_END - table[column])
        table.to_parquet(path, index=False)


def copy_concepts(data: Path, site: Site) -> None:
    """Every concept has nine copies, with its units and readings."""

    def copies(table: pd.DataFrame) -> list[pd.DataFrame]:
        return [table.assign(concept=table["concept"] + f"_copy{n}") for n in range(9)]

    for name in ("concepts.csv", "concept_units.csv"):
        entries = pd.read_csv(DBT_PROJECT / "dictionaries" / name, dtype=str, na_filter=False)
        pd.concat(copies(entries)).to_csv(site.dictionaries / name, index=False)
    readings = pd.read_parquet(data / "observations.parquet").astype({"concept": str})
    readings = pd.concat([readings, *copies(readings)]).sort_values("observed_at")
    readings.to_parquet(data / "observations.parquet", index=False)


def first_run(
    hospital: Hospital, models: Path, change: Callable[[Path, Site], None] | None = None
) -> TimedRun:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "data"
        simulate(data, hospital)
        site = Site.create(Path(folder) / "site", "contract", data, {"memory_limit_gib": 4})
        if change:
            change(data, site)
        restore(site, models, replace=False)
        return timed_run(site)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    options = parser.parse_args()
    base = Hospital(100 if options.small else 3000, monitors=False)
    dense = replace(base, readings_per_day=10 * base.readings_per_day)
    with tempfile.TemporaryDirectory() as folder:
        models = trained_elsewhere(Path(folder), base)
        runs = {
            "30 admissions": first_run(replace(base, admissions=30), models),
            "base": first_run(base, models),
            "10 × admissions": first_run(replace(base, admissions=10 * base.admissions), models),
            "10 × length of stay": first_run(dense, models, slow_time),
            "10 × concepts": first_run(base, models, copy_concepts),
        }
    table = pd.DataFrame(
        {name: {"seconds": run.seconds, "peak GiB": run.peak_gib} for name, run in runs.items()}
    ).T
    table["over base"] = table["seconds"] / runs["base"].seconds
    work = table["seconds"] - runs["30 admissions"].seconds
    table["beyond fixed cost"] = work / work["base"]
    print(f"The base has {base.admissions:,} simulated admissions.\n{table.round(1)}")
    slowest = pd.DataFrame({name: run.parts.droplevel(0) for name, run in runs.items()})
    print(slowest.loc[slowest.max(axis=1).nlargest(12).index].round(1).to_string())


if __name__ == "__main__":
    main()
