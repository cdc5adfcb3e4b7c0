"""One row per landmark model, landmark, quartile of its linear predictor and time ahead."""

from wardcast.stages.findings import stored_findings
from wardcast_models.survival.supermodel import TABLE_COLUMNS


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    return stored_findings(session, "icu", "incidence_curves", TABLE_COLUMNS["incidence_curves"])
