"""One row per measure, unit and month: the rate with its exact interval."""

from typing import Any

import pyarrow as pa

from wardcast_models.rates import with_poisson_rates


def model(dbt: Any, session: Any) -> pa.Table:
    return with_poisson_rates(dbt.ref("int_infection_counts").to_arrow_table())
