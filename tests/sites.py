"""Making, building and reading throwaway sites."""

import subprocess

import duckdb
import pandas as pd

from wardcast.dbt_runner import run_dbt
from wardcast.site import Site


def write_tables(folder, **tables):
    """Write each table, given as CSV text or as a frame, to NAME.csv in a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        if isinstance(table, pd.DataFrame):
            table.to_csv(folder / f"{name}.csv", index=False)
        else:
            lines = [line.strip() for line in table.strip().splitlines()]
            (folder / f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def make_site(folder, data, source="contract", **settings):
    return Site.create(folder, source, data, settings)


def dbt(site, *arguments, succeeds=True):
    """Run dbt, assert whether it succeeded, and return what it printed."""
    result = run_dbt(site, *arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert (result.returncode == 0) == succeeds, result.stdout[-6000:]
    return result.stdout


def query(site, sql, published=False):
    database = site.published / "wardcast.duckdb" if published else site.warehouse
    with duckdb.connect(database, read_only=True) as connection:
        return connection.sql(sql).df()
