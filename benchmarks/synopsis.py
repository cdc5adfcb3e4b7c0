"""Aligned and synopsis features under `dbt run`, beside pandas, Polars and tsfresh.

Our time is dbt's for the three models, from the warehouse file back into it. The peers start and
end in memory.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl

from benchmarks.simulated_site import build_site
from benchmarks.synopsis_peers import with_pandas, with_polars, with_tsfresh
from wardcast.simulator import Hospital

MODELS = ("int_cdi_series", "cdi_aligned", "cdi_synopsis")
KEYS = ["admission_id", "hospital_day", "concept"]
READINGS = """
    select patient_id, concept, value, observed_at, known_at from features.concept_values
    union all
    select patient_id, concept, value, known_at, known_at from intermediate.int_cdi_daily_flags
"""
# Results are compared on these admissions, so that a large run holds only one in memory.
CHECKED = "select admission_id from intermediate.int_cdi_stays order by md5(admission_id) limit 500"
OURS = f"""
    from features.cdi_aligned
    natural join features.cdi_synopsis
    natural join features.cdi_days
    where admission_id in ({CHECKED})
"""


def timed(compute: Callable[[], pd.DataFrame | pl.DataFrame], ours: pd.DataFrame) -> float:
    """The peer's time, once its answer is seen to be ours."""
    started = time.perf_counter()
    theirs = compute()
    seconds = time.perf_counter() - started
    checked = list(ours["admission_id"].unique())
    if isinstance(theirs, pl.DataFrame):
        theirs = theirs.filter(pl.col("admission_id").is_in(checked)).to_pandas()
    theirs = theirs[theirs["admission_id"].isin(checked)].sort_values(KEYS)
    np.testing.assert_array_equal(theirs[KEYS], ours[KEYS])
    for column in theirs.columns.difference(KEYS):
        np.testing.assert_allclose(theirs[column], ours[column], atol=2e-6, err_msg=column)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    parser.add_argument("--admissions", type=int, default=2_000, help="58000 is a large hospital")
    parser.add_argument("--readings-per-day", type=float, default=60, help="240 is a dense feed")
    parser.add_argument("--peers", nargs="+", default=["polars", "pandas", "tsfresh"])
    options = parser.parse_args()
    admissions = 30 if options.small else options.admissions
    hospital = Hospital(admissions, readings_per_day=options.readings_per_day, monitors=False)

    with tempfile.TemporaryDirectory() as folder:
        site = build_site(Path(folder), hospital, "cdi_days", *MODELS)
        results = json.loads((site.folder / "target" / "run_results.json").read_text())["results"]
        with duckdb.connect(site.warehouse, read_only=True) as warehouse:
            readings = warehouse.sql(READINGS).to_arrow_table()
            stays = warehouse.sql("from intermediate.int_cdi_stays").to_arrow_table()
            ours = warehouse.sql(OURS).df().sort_values(KEYS)
    our_seconds = sum(
        result["execution_time"]
        for result in results
        if result["unique_id"].rpartition(".")[2] in MODELS
    )

    print(f"{len(readings):,} simulated readings, {admissions:,} admissions")
    print(f"{'wardcast':<10}{our_seconds:9.2f} s")
    for peer in options.peers:
        if peer == "polars":
            compute = partial(with_polars, pl.DataFrame(readings), pl.DataFrame(stays))
        else:
            frames = readings.to_pandas(), stays.to_pandas()
            compute = {
                "pandas": partial(with_pandas, *frames),
                "tsfresh": partial(with_tsfresh, *frames, os.cpu_count() or 1),
            }[peer]
        seconds = timed(compute, ours)
        print(f"{peer:<10}{seconds:9.2f} s   {seconds / our_seconds:.1f} times our time; agrees")


if __name__ == "__main__":
    main()
