"""Aligned and synopsis features beside pandas and Polars, and the synopsis beside tsfresh.

Everyone starts and ends in memory, and may use every core. tsfresh treats each window apart, so
it is timed on a sample of the admissions, and its time is scaled by the number of windows. Each
of its figures is the better of a run with worker processes and one without.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmarks.in_memory import ModelsInMemory
from benchmarks.simulated_site import build_site
from benchmarks.synopsis_peers import with_pandas, with_polars, with_tsfresh
from wardcast.simulator import Hospital

Result = TypeVar("Result")

SYNOPSIS = ["intermediate.int_cdi_series", "features.cdi_synopsis"]
ALIGNED = ["features.cdi_aligned"]
MODELS = [model.partition(".")[2] for model in SYNOPSIS + ALIGNED]
KEYS = ["admission_id", "hospital_day", "concept"]
READINGS = """
    select patient_id, concept, value, observed_at, known_at from features.concept_values
    union all
    select patient_id, concept, value, known_at, known_at from intermediate.int_cdi_daily_flags
"""
# Results are compared on these admissions, so that a large run holds only one in memory.
CHECKED = "select admission_id from intermediate.int_cdi_stays order by md5(admission_id) limit 120"
OURS = f"""
    from features.cdi_aligned
    natural join features.cdi_synopsis
    natural join features.cdi_days
    where admission_id in ({CHECKED})
"""


def timed(compute: Callable[[], Result]) -> tuple[Result, NDArray[np.float64]]:
    """The result, with its seconds on the clock and of CPU, worker processes included."""
    started = np.array(os.times())
    result = compute()
    *cpu, elapsed = np.array(os.times()) - started
    return result, np.array([elapsed, sum(cpu)])


def check_agreement(theirs: pd.DataFrame | pl.DataFrame, ours: pd.DataFrame) -> None:
    checked = list(ours["admission_id"].unique())
    if isinstance(theirs, pl.DataFrame):
        theirs = theirs.filter(pl.col("admission_id").is_in(checked)).to_pandas()
    theirs = theirs[theirs["admission_id"].isin(checked)].sort_values(KEYS)
    np.testing.assert_array_equal(theirs[KEYS], ours[KEYS])
    for column in theirs.columns.difference(KEYS):
        np.testing.assert_allclose(theirs[column], ours[column], atol=2e-6, err_msg=column)


def show(name: str, seconds: NDArray[np.float64], our_seconds: NDArray[np.float64]) -> None:
    cells = (f"{own:9.2f}{own / ours:8.1f}" for own, ours in zip(seconds, our_seconds, strict=True))
    print(f"{name:32}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    parser.add_argument("--admissions", type=int, default=4_000, help="58000 is a large hospital")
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
        models = ModelsInMemory(site, SYNOPSIS + ALIGNED)
    with models.connection:
        _, synopsis_seconds = timed(partial(models.build, SYNOPSIS))
        both_seconds = synopsis_seconds + timed(partial(models.build, ALIGNED))[1]
        [(windows,)] = models.connection.sql(
            "select count(*) from features.cdi_synopsis"
        ).fetchall()

    print(f"{len(readings):,} simulated readings, {admissions:,} admissions, {windows:,} windows")
    print(f"{'':32}{'seconds':>9}{'ratio':>8}{'CPU s':>9}{'ratio':>8}")
    show("aligned and synopsis: wardcast", both_seconds, both_seconds)
    for peer, compute, frame in (
        ("polars", with_polars, pl.DataFrame),
        ("pandas", with_pandas, pa.Table.to_pandas),
    ):
        if peer in options.peers:
            theirs, seconds = timed(partial(compute, frame(readings), frame(stays)))
            check_agreement(theirs, ours)
            del theirs
            show(f"aligned and synopsis: {peer}", seconds, both_seconds)
    if "tsfresh" in options.peers:
        sample = stays.filter(pc.field("admission_id").isin(ours["admission_id"].unique()))
        own = readings.filter(pc.field("patient_id").isin(sample["patient_id"]))
        compute_sample = partial(with_tsfresh, own.to_pandas(), sample.to_pandas())
        theirs, alone = timed(partial(compute_sample, 0))
        check_agreement(theirs, ours)
        seconds = np.minimum(alone, timed(partial(compute_sample, os.cpu_count() or 1))[1])
        show("synopsis: wardcast", synopsis_seconds, synopsis_seconds)
        show("synopsis: tsfresh", seconds * windows / len(theirs), synopsis_seconds)
        print(f"tsfresh was timed on {len(theirs):,} windows of {len(sample):,} admissions")
    stored_seconds = sum(
        result["execution_time"]
        for result in results
        if result["unique_id"].rpartition(".")[2] in MODELS
    )
    print(f"Every peer agrees. Under dbt, from file to file, wardcast took {stored_seconds:.2f} s")


if __name__ == "__main__":
    main()
