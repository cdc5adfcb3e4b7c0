"""A day's refresh against a full one with the same stored models, on a simulated hospital."""

import argparse
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.dbt_runs import timed_run
from benchmarks.simulated_site import trained_elsewhere
from wardcast.operations.backup import restore
from wardcast.simulator import CALENDAR_END, Hospital, cut_feed, simulate
from wardcast.site import Site


def measure(folder: Path, hospital: Hospital) -> pd.DataFrame:
    models = trained_elsewhere(folder / "small", hospital)
    simulate(folder / "today", hospital)
    cut_feed(folder / "today", folder / "feed", CALENDAR_END - pd.Timedelta(days=1))
    site = Site.create(folder / "site", "contract", folder / "feed", {})
    restore(site, models, replace=False)
    runs = {"--full-refresh": timed_run(site, "--full-refresh")}
    shutil.copytree(folder / "today", folder / "feed", dirs_exist_ok=True)
    runs["one more day"] = timed_run(site)
    runs["nothing new"] = timed_run(site)
    return pd.DataFrame({name: run.parts for name, run in runs.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--readings-per-day", type=int, default=60)
    options = parser.parse_args()
    hospital = Hospital(
        admissions=1000 if options.small else 58_000,
        readings_per_day=options.readings_per_day,
        monitors=False,
    )
    with tempfile.TemporaryDirectory() as folder:
        seconds = measure(Path(folder), hospital)
    parts = seconds.groupby(level=0).sum()
    print(f"Seconds on {hospital.admissions:,} simulated admissions\n{parts.round(1)}")
    # With nothing new no model does any work, so what is left is dbt's fixed cost.
    work = parts.loc["labels, features and scores"]
    work -= work["nothing new"]
    print(f"A day takes {work['one more day'] / work['--full-refresh']:.3f} of a full refresh.")
    print(seconds.droplevel(0).nlargest(15, "one more day").round(1))


if __name__ == "__main__":
    main()
