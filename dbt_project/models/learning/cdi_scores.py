"""One row per patient-day and model."""

from wardcast.stages.scoring import score_rows


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("cdi_models")
    return score_rows(session, "cdi")
