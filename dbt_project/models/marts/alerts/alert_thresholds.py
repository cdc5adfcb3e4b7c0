"""One row per task, model, split and threshold: the alerts raised, and what they achieve."""

from wardcast.stages.alerts import thresholds
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("settings")
    dbt.ref("judged_scores")
    dbt.ref("model_performance")
    warehouse = Warehouse(session)
    return thresholds(
        warehouse.table("learning", "judged_scores"),
        warehouse.table("marts", "model_performance"),
        warehouse.settings,
    )
