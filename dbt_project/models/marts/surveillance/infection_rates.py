"""One row per measure, unit and month: the rate with its exact interval."""

from wardcast_models.rates import with_poisson_rates


def model(dbt, session):
    dbt.config(materialized="refreshed")
    return with_poisson_rates(dbt.ref("int_infection_counts").to_arrow_table())
