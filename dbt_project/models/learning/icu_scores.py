"""One row per ICU scoring time and model."""

from wardcast.stages.scoring import score_rows


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    return score_rows(session, "icu")
