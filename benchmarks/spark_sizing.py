"""What a first run on Spark costs for each monitor row, and so an estimate for five billion.

The figures are the executors' own, from Spark's event log. Nothing is broadcast, so that joins
shuffle here as they would with tables too large for that.
"""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow.parquet as pq
import yaml

from wardcast.dbt_runner import run_dbt
from wardcast.simulator import Hospital, simulate
from wardcast.site import Site

TARGET_ROWS = 5e9
# Training is on the driver and is bounded, so a small network will do.
SETTINGS = {"cnn_filters": 8, "cnn_max_epochs": 1, "folds": 3, "bootstrap_replicates": 20}


def build(folder: Path, hospital: Hospital) -> Site:
    simulate(folder / "data", hospital)
    site = Site.create(folder / "site", "contract", folder / "data", SETTINGS, engine="spark")
    (folder / "events").mkdir()
    properties = {
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.autoBroadcastJoinThreshold": -1,
        "spark.eventLog.enabled": True,
        "spark.eventLog.dir": (folder / "events").as_uri(),
        "spark.eventLog.compress": False,
        "spark.eventLog.rolling.enabled": False,
    }
    site.spark_file.write_text(yaml.safe_dump({"master": "local[1]", "properties": properties}))
    result = run_dbt(site, "run", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        raise SystemExit(result.stdout)
    return site


def task_costs(log: Path) -> pd.DataFrame:
    with log.open(encoding="utf-8") as lines:
        ends = [json.loads(line) for line in lines if '"SparkListenerTaskEnd"' in line[:40]]
    tasks = pd.json_normalize(ends).rename(columns=lambda name: name.split(".")[-1])
    return pd.DataFrame(
        {
            "at": pd.to_datetime(tasks["Launch Time"], unit="ms", utc=True),
            "cpu_s": tasks["Executor CPU Time"] / 1e9,
            "shuffle_mb": tasks["Shuffle Bytes Written"] / 1e6,
            "written_mb": tasks["Bytes Written"] / 1e6,
        }
    )


def steps(site: Site, moments: pd.Series) -> pd.Series:
    """The schema of the model that dbt, which builds one at a time, was building at each moment."""
    results = json.loads((site.folder / "target" / "run_results.json").read_bytes())["results"]
    step = pd.Series("loading and publishing", moments.index)
    for result in results:
        if result["unique_id"].startswith("model."):
            times = result["timing"]
            start, end = (
                pd.Timestamp(times[0]["started_at"]),
                pd.Timestamp(times[-1]["completed_at"]),
            )
            step[moments.between(start, end)] = result["relation_name"].split(".")[0]
    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="Only check that it runs.")
    admissions = 40 if parser.parse_args().small else 1300
    hospital = Hospital(admissions, seed=3, icu_share=0.6, cdi_rate_ratio=12)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        site = build(folder, hospital)
        rows = pq.read_metadata(folder / "data" / "monitor_vitals.parquet").num_rows
        tasks = task_costs(next((folder / "events").glob("local-*")))
        costs = tasks.drop(columns="at").groupby(steps(site, tasks["at"]), sort=False).sum()
        trained = pd.read_parquet(site.published / "model_status.parquet")["is_trained"]
    costs.loc["all"] = total = costs.sum()
    print(f"Simulated: {admissions:,} admissions, {rows:,} monitor rows, {len(tasks):,} tasks.")
    print(f"{trained.sum()} of {len(trained)} models were trained.")
    print(costs.round(1).to_string())
    scale = TARGET_ROWS / rows
    print(
        f"Measured: {rows / total['cpu_s']:,.0f} monitor rows a CPU second, and "
        f"{total['shuffle_mb'] * 1e6 / rows:.0f} bytes shuffled for each.\n"
        f"Estimate for {TARGET_ROWS:,.0f} rows: {total['cpu_s'] * scale / 3600:,.0f} core hours, "
        f"{total['shuffle_mb'] * scale / 1e6:.2f} TB shuffled and "
        f"{total['written_mb'] * scale / 1e6:.2f} TB stored. Python workers' time is not included."
    )


if __name__ == "__main__":
    main()
