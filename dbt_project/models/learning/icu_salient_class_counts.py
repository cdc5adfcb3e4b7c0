"""One row per network, placement of the 8 h and class, or one with the reason for no network."""

from wardcast.stages.network_study import salient_classes


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    return salient_classes(session)
