"""One row per example window and bin."""

from wardcast.stages.network_study import example_maps


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_scores")
    return example_maps(session)
