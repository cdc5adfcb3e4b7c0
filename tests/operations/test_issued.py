"""What is issued, on tables small enough to read."""

from types import SimpleNamespace

import duckdb
import pytest

from wardcast.publishing.issued import issue
from wardcast.registry import Registry
from wardcast.settings import default_settings


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        Registry(connection).prepare([])
        connection.execute("create schema marts; create schema learning")
        yield connection


def publish(connection, day, scores, alerts):
    """`scores` has a stay, a day of January, a risk and an outcome; `alerts` a stay and a day."""
    connection.execute(
        f"""
        create or replace table marts.site as select timestamp '2024-01-{day:02} 08:00:00' as as_of,
            'UTC' as timezone, 24 as icu_horizon_hours, 5 as cdi_horizon_days;
        create or replace table learning.judged_scores as
        select 'cdi' as task, stay_id, stay_id as patient_id, stay_id as admission_id, outcome,
            risk, make_timestamp(2024, 1, day, 0, 0, 0) as scored_at, 'crest' as model,
            'cdi-1' as model_version, true as is_champion
        from (values {", ".join(map(str, scores))}) as given(stay_id, day, risk, outcome);
        create or replace view learning.scoring_times as from learning.judged_scores;
        create or replace table marts.alerts as
        select *, stay_id || day(scored_at) as alert_id, 0.1 as threshold
        from learning.judged_scores where alert_id in {alerts};
        """
    )
    issue(connection, SimpleNamespace(settings=default_settings()), f"day {day}")


def test_only_what_a_ward_can_still_act_on_is_prospective_or_alerts(connection):
    scores = [
        ("here", 9, 0.2, "censored"),
        ("here", 10, 0.05, "censored"),
        ("left", 10, 0.2, "discharge"),
        ("new", 10, 0.2, "censored"),
    ]
    publish(connection, 10, scores, ["here9", "left10", "new10"])
    prospective = "select stay_id, day(scored_at) from registry.issued_scores where is_prospective"
    assert set(connection.sql(prospective).fetchall()) == {("here", 10), ("new", 10)}
    assert connection.sql("select alert_id from registry.issued_alerts").fetchall() == [("new10",)]


def test_a_correction_revises_only_the_current_score_and_repeats_no_alert(connection):
    publish(connection, 10, [("a", 10, 0.2, "censored")], ["a10"])
    publish(connection, 11, [("a", 10, 0.05, "censored"), ("a", 11, 0.3, "censored")], ["a11"])
    publish(connection, 11, [("a", 10, 0.05, "censored"), ("a", 11, 0.4, "censored")], ["a11"])
    issued = "select day(scored_at), revision, risk from registry.issued_scores order by all"
    assert connection.sql(issued).fetchall() == [(10, 1, 0.2), (11, 1, 0.3), (11, 2, 0.4)]
    assert connection.sql("select alert_id from registry.issued_alerts").fetchall() == [("a10",)]
