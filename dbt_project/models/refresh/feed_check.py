"""One row per input table. Stops the run if one has lost most of its rows since the last."""

from wardcast.refresh.feed import check_feed


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("settings")
    dbt.ref("patient_inputs")
    return check_feed(session)
