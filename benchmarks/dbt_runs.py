"""Timing one `dbt run` as a user starts it."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from wardcast.dbt_runner import dbt_command
from wardcast.site import Site

FEATURES = ("--exclude", "tag:learning")
# Linux counts peak memory in KiB, and macOS in bytes.
_RSS_PER_GIB = 2**30 if sys.platform == "darwin" else 2**20
# A process starts with its parent's peak memory as its own, so a small one stands between.
_RUN_AND_PRINT_PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


@dataclass(frozen=True)
class TimedRun:
    seconds: float
    peak_gib: float
    # By part of the work and model.
    parts: pd.Series


def timed_run(site: Site, *arguments: str) -> TimedRun:
    start = time.perf_counter()
    command = [sys.executable, "-c", _RUN_AND_PRINT_PEAK, *dbt_command(site, "run", *arguments)]
    process = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    whole = time.perf_counter() - start
    if process.returncode:
        raise SystemExit(process.stdout[-3000:])
    target = site.folder / "target"
    nodes = json.loads((target / "manifest.json").read_text())["nodes"]
    seconds = {}
    for outcome in json.loads((target / "run_results.json").read_text())["results"]:
        node = nodes[outcome["unique_id"]]
        seconds[_part(node), node["name"]] = outcome["execution_time"]
    seconds["dbt's start-up", ""] = whole - sum(seconds.values())
    peak = int(process.stdout.splitlines()[-1])
    return TimedRun(whole, peak / _RSS_PER_GIB, pd.Series(seconds))


def empty_project(like: Site, folder: Path) -> Site:
    """A plain dbt project with as many models as a site has run, each a view of one constant."""
    results = json.loads((like.folder / "target" / "run_results.json").read_text())["results"]
    (folder / "models").mkdir(parents=True)
    for number in range(sum(result["unique_id"].startswith("model.") for result in results)):
        (folder / "models" / f"empty_{number}.sql").write_text("select 1 as one")
    project = {"name": "empty", "profile": "empty", "flags": {"send_anonymous_usage_stats": False}}
    output = {"type": "duckdb", "path": str(folder / "empty.duckdb"), "threads": 1}
    profile = {"empty": {"target": "only", "outputs": {"only": output}}}
    (folder / "dbt_project.yml").write_text(json.dumps(project))
    (folder / "profiles.yml").write_text(json.dumps(profile))
    return Site(folder)


def _part(node: dict) -> str:
    if "on-run-end" in node["tags"]:
        return "publishing"
    is_score = node["name"].endswith(("_models", "_risk", "_scores")) or "scoring" in node["name"]
    is_label = "labels" in node["fqn"]
    if node["schema"] in ("marts", "learning") and not (is_score or is_label):
        return "evidence, alerts and rates"
    return "labels, features and scores"
