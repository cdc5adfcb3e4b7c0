"""One row per ICU model: trains and registers them if that is due."""

from wardcast.stages.training import train_if_needed


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("site")
    dbt.ref("settings")
    dbt.ref("patient_splits")
    dbt.ref("icu_scoring_rows")
    dbt.ref("icu_signals")
    dbt.ref("icu_windows")
    return train_if_needed(session, "icu")
