"""Refusing a feed that has suddenly lost a table or most of its rows."""

import json
from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from wardcast.errors import WardcastError
from wardcast.paths import MARKER_FILE
from wardcast.run import Run
from wardcast.settings import Settings

# In a handful of rows, one correction is a large share.
_FEW_ROWS = 10

_COUNTS = """
with today as (select source_table, sum(row_count) as n from refresh.patient_inputs group by all),
published as (select source_table, sum(row_count) as n from refresh.published_inputs group by all)
select
    source_table,
    coalesce(today.n, 0)::bigint as row_count,
    coalesce(published.n, 0)::bigint as published_row_count
from today full join published using (source_table)
order by source_table
"""

# In a feed that adds files, a table can stop without losing a row. That shows as a table that most
# patients have, whose newest row is old although patients have come and gone since.
_STALLED = """
with inputs as (from refresh.patient_inputs, staging.data_clock where latest_at <= as_of),
movements as (select latest_at as moved_at from inputs where source_table = 'admissions'),
tables as (
    select source_table, count(*) as patients, max(latest_at) as newest_at, max(as_of) as as_of
    from inputs
    group by source_table
)
select source_table, round(epoch(as_of - newest_at) / 3600)::bigint as hours_behind
from tables
where epoch(as_of - newest_at) / 3600 > ?
    and patients > (select count(*) / 2 from movements)
    and (select count(*) from movements where moved_at > newest_at) >= 30
"""


def prepare_feed_record(connection: DuckDBPyConnection, run: Run) -> None:
    connection.execute("create schema if not exists refresh")
    is_simulated = (Path(run.settings["data_path"]) / MARKER_FILE).exists()
    connection.execute(
        "create or replace table refresh.feed as select ? as is_simulated, ? as is_empty_run",
        [is_simulated, run.is_empty],
    )
    # By patient, so that forgetting one lowers the count that the next feed is held to.
    connection.execute(
        "create table if not exists refresh.published_inputs "
        "(patient_id varchar, source_table varchar, row_count bigint)"
    )
    connection.execute(
        "create table if not exists refresh.published_stalls "
        "(source_table varchar, hours_behind bigint)"
    )


def record_published_feed(connection: DuckDBPyConnection, run: Run) -> None:
    connection.execute(
        f"create or replace table refresh.published_stalls as {_STALLED}",
        [run.settings["max_feed_lag_hours"]],
    )
    connection.execute(
        "create or replace table refresh.published_inputs as "
        "select patient_id, source_table, row_count from refresh.patient_inputs"
    )


def check_feed(session: DuckDBPyConnection) -> DuckDBPyRelation:
    ((settings_json, is_empty_run),) = session.sql(
        "select settings_json, is_empty_run from staging.settings, refresh.feed"
    ).fetchall()
    settings = json.loads(settings_json)
    if settings["min_feed_share"] and not is_empty_run:
        for loss in _losses(session, settings):
            raise WardcastError(
                f"The feed's {loss}. Nothing is published. Restore the missing files or, if the "
                "loss is intended, run once with `dbt run --vars '{min_feed_share: 0}'`."
            )
    return session.sql(_COUNTS)


def _losses(session: DuckDBPyConnection, settings: Settings) -> Iterator[str]:
    counts = session.sql(_COUNTS).fetchall()
    for table, rows, published in counts:
        if rows < settings["min_feed_share"] * published and (published >= _FEW_ROWS or not rows):
            yield f"{table} has {rows:,} rows, and had {published:,} at the last publication"
    if any(published for _, _, published in counts) and not settings["shifted_dates"]:
        newly_stalled = f"from ({_STALLED}) anti join refresh.published_stalls using (source_table)"
        for table, hours in session.execute(
            newly_stalled, [settings["max_feed_lag_hours"]]
        ).fetchall():
            yield f"{table} has had no new row for {hours:,} h, while patients came and went"
