"""Refusing a feed that has suddenly lost a table or most of its rows."""

from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from wardcast.errors import WardcastError
from wardcast.paths import MARKER_FILE
from wardcast.run import Run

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


def record_published_feed(connection: DuckDBPyConnection) -> None:
    connection.execute(
        "create or replace table refresh.published_inputs as "
        "select patient_id, source_table, row_count from refresh.patient_inputs"
    )


def check_feed(session: DuckDBPyConnection) -> DuckDBPyRelation:
    ((least_share,),) = session.sql(
        "select if(is_empty_run, 0, (settings_json ->> 'min_feed_share')::double) "
        "from staging.settings, refresh.feed"
    ).fetchall()
    for table, rows, published_rows in session.sql(_COUNTS).fetchall():
        if rows < least_share * published_rows and (published_rows >= _FEW_ROWS or not rows):
            raise WardcastError(
                f"The feed's {table} has {rows:,} rows, and had {published_rows:,} at the last "
                "publication. Nothing is published. Restore the missing files or, if the loss is "
                "intended, run once with `dbt run --vars '{min_feed_share: 0}'`."
            )
    return session.sql(_COUNTS)
