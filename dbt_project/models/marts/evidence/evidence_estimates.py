"""One row per estimate of any analysis. The evidence marts are slices of this working table."""

from wardcast.stages.evaluation import estimates
from wardcast.stages.warehouse import Warehouse


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.config(schema="learning")
    dbt.ref("settings")
    dbt.ref("judged_scores")
    warehouse = Warehouse(session)
    return estimates(warehouse.table("learning", "judged_scores"), warehouse.settings)
