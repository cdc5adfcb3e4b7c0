"""One row per task and month."""

from wardcast.stages.monitoring import calibration_by_month
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed", tags=["learning"])
    dbt.ref("settings")
    dbt.ref("judged_scores")
    return calibration_by_month(Warehouse(session))
