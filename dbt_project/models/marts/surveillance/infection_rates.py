"""One row per measure, unit and month: the rate with its exact interval."""

from wardcast.stages.warehouse import Warehouse
from wardcast_models.rates import with_poisson_rates


def model(dbt, session):
    dbt.config(materialized="refreshed")
    dbt.ref("int_infection_counts")
    counts = Warehouse(session).table("intermediate", "int_infection_counts")
    return with_poisson_rates(counts.to_pyarrow())
