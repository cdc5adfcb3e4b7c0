"""The `mimic4` source on the demo copied to 100 million chart rows, beside DuckDB's bare scan.

Every file that the source reads is copied, with new patients in each copy. The bare scan reads
each cell of those files as text and keeps nothing. wardcast's time is a new site's `dbt run` as
far as the contract's tables, from start to exit, and then one read of all their rows.
"""

import argparse
import csv
import gzip
import io
import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from benchmarks.comparison import timed
from benchmarks.dbt_runs import timed_run
from tests.shared_data import ROOT
from wardcast.site import Site

DEMO = ROOT / "mimic-iv-demo"
CHART = "icu/chartevents.csv.gz"
ITEM_LISTS = ["icu/d_items.csv.gz", "hosp/d_labitems.csv.gz"]
FILES = [
    *ITEM_LISTS,
    *(f"icu/{name}.csv.gz" for name in ("chartevents", "icustays", "procedureevents")),
    *(f"hosp/{name}.csv.gz" for name in ("patients", "admissions", "transfers", "labevents")),
    *(f"hosp/{name}.csv.gz" for name in ("prescriptions", "microbiologyevents")),
]
IDENTIFIERS = ("subject_id", "hadm_id", "stay_id", "specimen_id", "micro_specimen_id")
CONTRACT = ("patients", "admissions", "unit_stays", "observations")
CONTRACT += ("medications", "microbiology", "devices")
HEART_RATE = 220045
_COPY = "\v"


def enlarge(name: str, folder: Path, copies: int) -> None:
    """Each copy is a gzip member, whose identifiers start with its number."""
    with gzip.open(DEMO / name, "rt", encoding="utf-8", newline="") as demo:
        rows = list(csv.DictReader(demo))
    body = io.StringIO()
    writer = csv.DictWriter(body, list(rows[0]), lineterminator="\n")
    for row in rows:
        row |= {column: _COPY + row[column] for column in IDENTIFIERS if row.get(column)}
        # The demo leaves this empty and the full release does not.
        writer.writerow(row | {"storetime": row["charttime"]} if name == CHART else row)
    template = body.getvalue().encode()

    def member(number: int) -> bytes:
        return gzip.compress(template.replace(_COPY.encode(), b"%d" % (100 + number)), 4)

    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".part").open("wb") as out, ThreadPoolExecutor(os.cpu_count()) as pool:
        out.write(gzip.compress(",".join(rows[0]).encode() + b"\n"))
        out.writelines(pool.map(member, range(1 if name in ITEM_LISTS else copies)))
    path.with_suffix(".part").replace(path)


def bare_scan(data: Path) -> dict[str, int]:
    sql = "select count(*), count(columns(*)) from read_csv(?, all_varchar = true, quote = '\"')"
    connection = duckdb.connect()
    return {name: connection.execute(sql, [str(data / name)]).fetchall()[0][0] for name in FILES}


def read_contract(site: Site) -> None:
    with duckdb.connect(site.warehouse, read_only=True) as warehouse:
        for table in CONTRACT:
            warehouse.execute(f"select count(columns(*)) from sources.src_{table}").fetchall()


def check(site: Site, scanned: dict[str, int], copies: int) -> None:
    chart = pd.read_csv(DEMO / CHART, usecols=["subject_id", "itemid", "valuenum"])
    rates = chart[chart["itemid"] == HEART_RATE]
    expected = (len(rates), rates["subject_id"].nunique(), rates["valuenum"].sum())
    with duckdb.connect(site.warehouse, read_only=True) as warehouse:
        counted = warehouse.sql("select file, sum(row_count) from raw.source_rows group by all")
        if dict(counted.fetchall()) != scanned:
            raise SystemExit("The rows that were kept or counted are not the rows of the files.")
        (found,) = warehouse.sql(
            "select count(*), count(distinct patient_id), sum(value) "
            "from sources.src_observations where concept = 'heart_rate'"
        ).fetchall()
    if not all(math.isclose(ours, copies * one) for ours, one in zip(found, expected, strict=True)):
        raise SystemExit(f"The heart rates are {found}, not {copies} times the demo's {expected}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a smoke run")
    parser.add_argument("--rows", type=int, default=100_000_000, help="chart rows")
    parser.add_argument("--folder", type=Path, help="keep the copied files here, and reuse them")
    options = parser.parse_args()
    demo_rows = len(pd.read_csv(DEMO / CHART, usecols=["itemid"]))
    copies = 2 if options.small else math.ceil(options.rows / demo_rows)
    with TemporaryDirectory() as scratch:
        data = (options.folder or Path(scratch)) / f"mimic-iv-{copies}-copies"
        for name in FILES:
            if not (data / name).exists():
                enlarge(name, data, copies)
        site = Site.create(Path(scratch) / "site", "mimic4", data, {})
        scanned, bare = timed(partial(bare_scan, data))
        run, built = timed(partial(timed_run, site, "--select", "+wardcast.sources.contract"))
        _, read = timed(partial(read_contract, site))
        check(site, scanned, copies)
    times = {"DuckDB's bare scan": bare, "dbt run": built, "reading the contract's rows": read}
    times["wardcast / bare scan"] = (built + read) / bare
    print(f"{scanned[CHART]:,} chart rows, of {sum(scanned.values()):,}; the results agree")
    print(pd.DataFrame(times, index=["seconds", "CPU seconds"]).T.round(2))
    print(f"Peak memory of dbt run: {run.peak_gib:.2f} GiB")


if __name__ == "__main__":
    main()
