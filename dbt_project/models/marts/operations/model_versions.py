"""One row per stored version."""

from wardcast.stages.version_list import model_versions


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("model_status")
    return model_versions(session)
