"""One row per patient-day and model."""

from wardcast.stages.scoring import score_rows


def model(dbt, session):
    dbt.ref("cdi_models")
    return score_rows(session, "cdi")
