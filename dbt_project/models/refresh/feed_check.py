"""One row per input table. Stops the run if one has lost most of its rows since the last."""

from wardcast.refresh.feed import check_feed
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("settings")
    dbt.ref("patient_inputs")
    read = ("staging.settings", "staging.data_clock", "refresh.patient_inputs")
    return check_feed(Warehouse(session).engine.in_duckdb(*read))
