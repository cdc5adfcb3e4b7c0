"""One row per fold and feature that the lasso model reads."""

import pyarrow as pa

from wardcast.stages.findings import stored_findings


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("cdi_models")
    columns = {
        "fold": "int64",
        "feature": "string",
        "log_odds_ratio": "double",
        "standard_deviation": "double",
    }
    return stored_findings(session, "cdi", "coefficients", pa.schema(columns))
