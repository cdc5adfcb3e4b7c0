"""One row per task and watched variable."""

from wardcast.stages.monitoring import drift_table
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed", tags=["learning"])
    dbt.ref("settings")
    dbt.ref("judged_scores")
    return drift_table(Warehouse(session))
