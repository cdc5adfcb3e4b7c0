"""A day's refresh against a full one with the same stored models, on a simulated hospital."""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wardcast.dbt_runner import run_dbt
from wardcast.operations.backup import back_up, restore
from wardcast.simulator import CALENDAR_END, Hospital, cut_feed, simulate
from wardcast.site import Site

_SMALL = {"admissions": 1500, "seed": 1, "icu_share": 0.7, "cdi_rate_ratio": 15}


def timed_run(site: Site, *arguments: str) -> pd.Series:
    """Seconds by part of one `dbt run`, with each model's own under its name."""
    start = time.perf_counter()
    result = run_dbt(site, "run", *arguments, stdout=subprocess.PIPE)
    whole = time.perf_counter() - start
    if result.returncode:
        raise SystemExit(result.stdout[-3000:])
    target = site.folder / "target"
    nodes = json.loads((target / "manifest.json").read_text())["nodes"]
    seconds = {}
    for outcome in json.loads((target / "run_results.json").read_text())["results"]:
        node = nodes[outcome["unique_id"]]
        seconds[_part(node), node["name"]] = outcome["execution_time"]
    seconds["dbt's start-up", ""] = whole - sum(seconds.values())
    return pd.Series(seconds)


def _part(node: dict) -> str:
    if "on-run-end" in node["tags"]:
        return "publishing"
    is_score = node["name"].endswith(("_models", "_risk", "_scores")) or "scoring" in node["name"]
    is_label = "labels" in node["fqn"]
    if node["schema"] in ("marts", "learning") and not (is_score or is_label):
        return "evidence, alerts and rates"
    return "labels, features and scores"


def trained_elsewhere(folder: Path, hospital: Hospital) -> Path:
    """A backup with models of a small hospital, since training is not what is timed."""
    simulate(folder / "data", replace(hospital, **_SMALL))
    site = Site.create(folder / "site", "contract", folder / "data", {})
    timed_run(site, "--select", "+icu_models", "+cdi_models")
    back_up(site, folder / "models.zip")
    return folder / "models.zip"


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
    return pd.DataFrame(runs)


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
