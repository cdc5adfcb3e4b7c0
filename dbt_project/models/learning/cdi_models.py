"""One row per C. difficile model: trains and registers them if that is due."""

from wardcast.stages.training import train_if_needed


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("site")
    dbt.ref("settings")
    dbt.ref("patient_splits")
    dbt.ref("cdi_days")
    dbt.ref("concepts")
    dbt.ref("cdi_static")
    dbt.ref("cdi_aligned")
    dbt.ref("cdi_synopsis")
    return train_if_needed(session, "cdi")
