-- One row: what this publication is of.
select
    clock.as_of,
    {{ literal(setting('source')) }} as source,
    {{ literal(setting('timezone')) }} as timezone,
    {{ setting('shifted_dates') }} as shifted_dates,
    feed.is_simulated,
    {{ setting('icu_horizon_hours') }} as icu_horizon_hours,
    {{ setting('cdi_horizon_days') }} as cdi_horizon_days
from {{ ref('data_clock') }} as clock
cross join {{ source('run', 'feed') }} as feed
