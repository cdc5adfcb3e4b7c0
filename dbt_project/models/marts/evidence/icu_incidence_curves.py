"""One row per landmark model, landmark, quartile of its linear predictor and time ahead."""

import pyarrow.compute as pc

from wardcast.stages.findings import stored_findings
from wardcast.stages.warehouse import Warehouse
from wardcast_models.survival.supermodel import TABLE_COLUMNS


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("icu_models")
    dbt.ref("settings")
    curves = stored_findings(session, "icu", "incidence_curves", TABLE_COLUMNS["incidence_curves"])
    return curves.filter(pc.field("at_risk") >= Warehouse(session).settings["min_group_patients"])
