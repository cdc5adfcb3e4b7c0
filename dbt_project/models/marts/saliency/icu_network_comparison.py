"""One row per learner and metric, when network_study is on."""

from wardcast.stages.network_study import comparison


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    return comparison(session)
