"""A day's refresh against a full one with the same stored models, on a simulated hospital."""

import argparse
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.dbt_runs import TimedRun, empty_project, timed_run
from benchmarks.simulated_site import trained_elsewhere
from wardcast.operations.backup import restore
from wardcast.simulator import CALENDAR_END, Hospital, cut_feed, simulate
from wardcast.site import Site

_SCORES = ("--select", "+cdi_risk", "+icu_risk", "+wardcast.features", "+wardcast.marts.labels")
_WORK = "labels, features and scores"


def measure(folder: Path, hospital: Hospital) -> dict[str, TimedRun]:
    def deliver(days_before_the_end: int) -> None:
        shutil.rmtree(folder / "feed", ignore_errors=True)
        cut_feed(
            folder / "all", folder / "feed", CALENDAR_END - pd.Timedelta(days=days_before_the_end)
        )

    models = trained_elsewhere(folder / "small", hospital)
    simulate(folder / "all", hospital)
    deliver(2)
    site = Site.create(folder / "site", "contract", folder / "feed", {})
    restore(site, models, replace=False)
    runs = {"--full-refresh": timed_run(site, "--full-refresh")}
    deliver(1)
    runs["one more day"] = timed_run(site)
    runs["nothing new"] = timed_run(site)
    deliver(0)
    runs["day, selected"] = timed_run(site, *_SCORES)
    runs["full, selected"] = timed_run(site, *_SCORES, "--full-refresh")
    empty = empty_project(site, folder / "empty")
    timed_run(empty)
    return runs | {"empty models": timed_run(empty)}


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
        runs = measure(Path(folder), hospital)
    day, full, empty = (runs.pop(name).seconds for name in list(runs)[3:])
    seconds = pd.DataFrame({name: run.parts for name, run in runs.items()})
    parts = seconds.groupby(level=0).sum()
    print(f"Seconds on {hospital.admissions:,} simulated admissions\n{parts.round(1)}")
    print(seconds.droplevel(0).nlargest(15, "one more day").round(1))
    work = parts.loc[_WORK] - parts.loc[_WORK, "nothing new"]
    print(
        f"A day's {_WORK} take, of a full refresh:\n"
        f"{work['one more day'] / work['--full-refresh']:.3f} by their models' times, "
        "beyond a run with nothing new\n"
        f"{(day - empty) / (full - empty):.3f} as whole processes ({day:.1f} s and {full:.1f} s), "
        f"beyond a project of as many empty models ({empty:.1f} s)"
    )


if __name__ == "__main__":
    main()
