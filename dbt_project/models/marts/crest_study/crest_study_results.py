"""One row per result of the CREST paper's experiments; `result` names the table it belongs to."""

from wardcast.stages.crest_study import study_results


def model(dbt, session):
    dbt.config(materialized="refreshed", schema="learning")
    dbt.ref("settings")
    dbt.ref("crest_study_cohort")
    dbt.ref("concepts")
    dbt.ref("cdi_static")
    dbt.ref("cdi_aligned")
    dbt.ref("cdi_synopsis")
    return study_results(session)
