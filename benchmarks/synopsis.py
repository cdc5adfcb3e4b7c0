"""Aligned and synopsis features beside pandas and Polars, and the synopsis beside tsfresh.

Everyone starts and ends in memory, and may use every core. tsfresh treats each window apart, so
it is timed on a sample of the admissions, and its time is scaled by the number of windows. Each
of its figures is the better of a run with worker processes and one without.
"""

import argparse
import math
import os
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.comparison import HEADINGS, show, timed
from benchmarks.in_memory import ModelsInMemory
from benchmarks.simulated_site import build_site
from benchmarks.synopsis_peers import with_pandas, with_polars, with_tsfresh
from wardcast.simulator import Hospital
from wardcast.site import Site

SYNOPSIS = ["intermediate.int_cdi_series", "features.cdi_synopsis"]
ALIGNED = ["features.cdi_aligned"]
KEYS = ["admission_id", "hospital_day", "concept"]
# 100 million readings do not fit in 24 GiB in pandas. Dividing them is left out of its time.
_PANDAS_ADMISSIONS = 15_000
READINGS = """
    select patient_id, concept, value, observed_at, known_at from features.concept_values
    union all
    select patient_id, concept, value, known_at, known_at from intermediate.int_cdi_daily_flags
"""
# Results are compared on these admissions, so that a large run holds only one in memory.
CHECKED = "select admission_id from intermediate.int_cdi_stays order by md5(admission_id) limit 120"
OURS = f"""
    select *, date_diff('day', first_midnight, scored_at) + 1 as hospital_day
    from features.cdi_aligned
    natural join features.cdi_synopsis
    natural join (select admission_id, first_midnight from intermediate.int_cdi_stays)
    where admission_id in ({CHECKED})
"""


def rows_to_check(theirs: pd.DataFrame | pl.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    checked = list(ours["admission_id"].unique())
    if isinstance(theirs, pl.DataFrame):
        return theirs.filter(pl.col("admission_id").is_in(checked)).to_pandas()
    return theirs[theirs["admission_id"].isin(checked)]


def check_agreement(theirs: pd.DataFrame, ours: pd.DataFrame) -> None:
    theirs = theirs.sort_values(KEYS)
    np.testing.assert_array_equal(theirs[KEYS], ours[KEYS])
    for column in theirs.columns.difference(KEYS):
        np.testing.assert_allclose(theirs[column], ours[column], atol=2e-6, err_msg=column)


def compare(site: Site, peers: Sequence[str]) -> None:
    models = ModelsInMemory(site, SYNOPSIS + ALIGNED)
    with models.connection as connection:
        _, synopsis_seconds = timed(partial(models.build, SYNOPSIS))
        both_seconds = synopsis_seconds + timed(partial(models.build, ALIGNED))[1]
        [(windows,)] = connection.sql("select count(*) from features.cdi_synopsis").fetchall()
    ours = _read(site, OURS).to_pandas().sort_values(KEYS)
    stays = _read(site, "from intermediate.int_cdi_stays")
    print(f"{len(stays):,} simulated admissions, {windows:,} windows\n{HEADINGS}")
    show("aligned and synopsis: wardcast", both_seconds, both_seconds)
    for peer, compute, frame, parts in (
        ("polars", with_polars, pl.DataFrame, 1),
        ("pandas", with_pandas, pa.Table.to_pandas, math.ceil(len(stays) / _PANDAS_ADMISSIONS)),
    ):
        if peer in peers:
            seconds, checked = np.zeros(2), []
            for part in range(parts):
                readings = f"from ({READINGS}) where hash(patient_id) % {parts} = {part}"
                theirs, taken = timed(partial(compute, frame(_read(site, readings)), frame(stays)))
                seconds += taken
                checked.append(rows_to_check(theirs, ours))
                del theirs
            check_agreement(pd.concat(checked), ours)
            show(f"aligned and synopsis: {peer}", seconds, both_seconds)
    if "tsfresh" in peers:
        sample = stays.filter(pc.field("admission_id").isin(ours["admission_id"].unique()))
        own = _read(site, READINGS).filter(pc.field("patient_id").isin(sample["patient_id"]))
        compute_sample = partial(with_tsfresh, own.to_pandas(), sample.to_pandas())
        theirs, alone = timed(partial(compute_sample, 0))
        check_agreement(theirs, ours)
        seconds = np.minimum(alone, timed(partial(compute_sample, os.cpu_count() or 1))[1])
        show("synopsis: wardcast", synopsis_seconds, synopsis_seconds)
        show("synopsis: tsfresh", seconds * windows / len(theirs), synopsis_seconds)
        print(f"tsfresh was timed on {len(theirs):,} windows of {len(sample):,} admissions")
    print("Every peer agrees.")


def _read(site: Site, query: str) -> pa.Table:
    with duckdb.connect(site.warehouse, read_only=True) as warehouse:
        return warehouse.sql(query).to_arrow_table()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    options = parser.parse_args()
    hospital = Hospital(30 if options.small else 4_000, monitors=False)
    with tempfile.TemporaryDirectory() as folder:
        site = build_site(Path(folder), hospital, "cdi_days", "cdi_aligned", "cdi_synopsis")
        compare(site, ["polars", "pandas", "tsfresh"])


if __name__ == "__main__":
    main()
