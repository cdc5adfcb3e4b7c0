"""One row per C. difficile model, fold and candidate learner."""

import pyarrow as pa

from wardcast.stages.findings import stored_findings


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("cdi_models")
    columns = {
        "fold": "int64",
        "learner": "string",
        "setting": "string",
        "auc": "double",
        "is_chosen": "bool",
    }
    return stored_findings(session, "cdi", "learners", pa.schema(columns))
