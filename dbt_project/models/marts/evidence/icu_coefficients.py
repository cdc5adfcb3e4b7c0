"""One row per landmark model, cause and term."""

from wardcast.stages.findings import stored_findings
from wardcast_models.survival.supermodel import TABLE_COLUMNS


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    return stored_findings(session, "icu", "coefficients", TABLE_COLUMNS["coefficients"])
