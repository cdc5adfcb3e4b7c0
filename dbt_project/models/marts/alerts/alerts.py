"""One row per alert from a task's champion."""

from wardcast.stages.alerts import alerts
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("settings")
    dbt.ref("judged_scores")
    dbt.ref("alert_thresholds")
    warehouse = Warehouse(session)
    return alerts(
        warehouse.table("learning", "judged_scores"),
        warehouse.table("marts", "alert_thresholds"),
        warehouse.settings,
    )
