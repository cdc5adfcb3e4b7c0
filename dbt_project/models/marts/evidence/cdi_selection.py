"""One row per first-order model, fold and value of K or gamma."""

import pyarrow as pa

from wardcast.stages.findings import stored_findings


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("cdi_models")
    columns = {
        "fold": "int64",
        "parameter": "string",
        "value": "int64",
        "auc": "double",
        "is_chosen": "bool",
    }
    return stored_findings(session, "cdi", "selection", pa.schema(columns))
