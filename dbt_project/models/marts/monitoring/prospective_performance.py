"""One row per task, model version and metric."""

from wardcast.stages.monitoring import prospective_performance
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed", tags=["learning"])
    dbt.ref("settings")
    dbt.ref("issued_scores")
    dbt.ref("scoring_times")
    warehouse = Warehouse(session)
    return prospective_performance(
        warehouse.table("marts", "issued_scores"),
        warehouse.table("learning", "scoring_times"),
        warehouse.settings,
    )
