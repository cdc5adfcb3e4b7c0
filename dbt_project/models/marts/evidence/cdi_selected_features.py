"""One row per first-order model, fold and feature that it reads."""

import pyarrow as pa

from wardcast.stages.findings import stored_findings


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("cdi_models")
    columns = {"fold": "int64", "feature": "string", "votes": "int64"}
    return stored_findings(session, "cdi", "selected_features", pa.schema(columns))
