"""Killing a run, and checking what it leaves on show."""

import re
import subprocess
import time

import duckdb

from wardcast.dbt_runner import dbt_command
from wardcast.refresh.signatures import table_hash
from wardcast.report.words import moment
from wardcast.sql import literal

STARTED = r"Concurrency"
LAST_MODEL_DONE = r" (\d+) of \1 OK created"


def kill_run(site, once_printed, wait):
    """Start `dbt run`, and once a line matches, call `wait` and kill it. False if it had ended."""
    with subprocess.Popen(dbt_command(site, "run"), stdout=subprocess.PIPE, text=True) as run:
        printed = ""
        for line in run.stdout:
            printed += line
            if re.search(once_printed, line):
                wait(run)
                break
        run.kill()
        printed += run.communicate()[0]
    assert run.returncode in (0, -9), printed[-3000:]
    assert "ERROR creating" not in printed, printed[-3000:]
    return run.returncode != 0


def until_half_published(site):
    def wait(run):
        shown = site.published.resolve()
        while run.poll() is None and {p.parent for p in site.publications.glob("*/*")} == {shown}:
            time.sleep(0.005)

    return wait


def whole_publication(site):
    """Assert that database, Parquet and report are of one run, and return its `as_of`."""
    with duckdb.connect(site.published.resolve() / "wardcast.duckdb", read_only=True) as shown:
        tables = shown.sql("select schema_name, table_name from duckdb_tables()").fetchall()
        assert {name for _, name in tables} == {p.stem for p in site.published.glob("*.parquet")}
        for schema, name in tables:
            if name != "run_history":
                file = literal(site.published / f"{name}.parquet")
                rows = [
                    f"(select columns(*)::varchar from {at})" for at in (f"{schema}.{name}", file)
                ]
                assert table_hash(shown, rows[0]) == table_hash(shown, rows[1]), name
        ((as_of,),) = shown.sql("select as_of from marts.site").fetchall()
    pages = list(site.published.resolve().rglob("*.html"))
    assert len(pages) > 3
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert moment(as_of) in text
        assert text.rstrip().endswith("</html>")
    return as_of
