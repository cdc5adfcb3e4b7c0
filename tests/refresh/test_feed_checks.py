import json
from types import SimpleNamespace

import duckdb
import pytest

from wardcast.errors import WardcastError
from wardcast.refresh.feed import check_feed, prepare_feed_record, record_published_feed
from wardcast.settings import default_settings

RUN = SimpleNamespace(settings=default_settings(), is_empty=False)


@pytest.fixture
def session():
    with duckdb.connect() as connection:
        prepare_feed_record(connection, RUN)
        connection.execute("create schema staging")
        connection.execute(
            "create table staging.settings as select ? as settings_json", [json.dumps(RUN.settings)]
        )
        deliver(connection, hours=500, observations_until=500)
        record_published_feed(connection, RUN)
        yield connection


def deliver(session, hours, observations_until):
    """A patient an hour, each with a reading until the readings stop."""
    session.execute(
        f"""
        create or replace table staging.data_clock as
        select timestamp '2024-01-01' + to_hours({hours}) as as_of;
        create or replace table refresh.patient_inputs as
        select hour::varchar as patient_id, source_table, 1 as row_count,
            timestamp '2024-01-01' + to_hours(hour) as latest_at
        from generate_series({hours}) as hours(hour),
            (values ('admissions'), ('observations')) as tables(source_table)
        where source_table = 'admissions' or hour <= {observations_until}
        """
    )


def test_a_table_may_lag_up_to_the_limit(session):
    deliver(session, hours=548, observations_until=500)
    assert check_feed(session).fetchall() == [("admissions", 549, 501), ("observations", 501, 501)]


def test_a_table_that_stops_growing_is_refused_until_one_publication_accepts_it(session):
    deliver(session, hours=549, observations_until=500)
    with pytest.raises(WardcastError, match="observations has had no new row for 49 h"):
        check_feed(session)
    record_published_feed(session, RUN)
    deliver(session, hours=600, observations_until=500)
    assert len(check_feed(session).fetchall()) == 2


def test_a_table_that_vanishes_is_refused(session):
    deliver(session, hours=501, observations_until=-1)
    with pytest.raises(WardcastError, match="observations has 0 rows, and had 501"):
        check_feed(session)
