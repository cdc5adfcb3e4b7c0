"""Making, building and reading throwaway sites."""

import shutil
import subprocess

import duckdb
import pandas as pd
from click.testing import CliRunner

from wardcast.cli import main
from wardcast.dbt_runner import run_dbt
from wardcast.site import Site
from wardcast.sql import identifier, literal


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


def wardcast(*arguments, succeeds=True):
    """Run the command line, assert whether it succeeded, and return what it printed."""
    result = CliRunner().invoke(main, [str(word) for word in arguments], catch_exceptions=False)
    assert (result.exit_code == 0) == succeeds, result.output
    return result.output


def differing_tables(site, other, schemas):
    """The tables of these schemas whose rows are not the same in two warehouses."""
    with duckdb.connect() as connection:
        for name, each in (("one", site), ("other", other)):
            connection.execute(f"attach {literal(each.warehouse)} as {name} (read_only)")
        tables = connection.execute(
            "select distinct schema_name || '.' || table_name from duckdb_tables() "
            "where schema_name in ?",
            [list(schemas)],
        ).fetchall()
        assert tables
        return sorted(table for (table,) in tables if _differs(connection, table))


def _differs(connection, table):
    columns = connection.sql(f"from one.{table}")
    # The order of a floating-point sum follows the batch, which shows in its last digits.
    rounded = ", ".join(
        f"round({identifier(name)}, 7)" if kind == "DOUBLE" else identifier(name)
        for name, kind in zip(columns.columns, columns.types, strict=True)
        if name != "future_after"
    )
    one, other = (f"(select {rounded} from {name}.{table})" for name in ("one", "other"))
    difference = f"({one} except all {other}) union all ({other} except all {one}) limit 1"
    return bool(connection.sql(difference).fetchall())


def copy_site(site, folder, data=None):
    """A copy that a test may change, reading another data folder if one is given."""
    shutil.copytree(site.folder, folder, symlinks=True)
    if data:
        project = folder / "dbt_project.yml"
        project.write_text(project.read_text().replace(site.own_vars()["data_path"], str(data)))
    return Site.at(folder)
