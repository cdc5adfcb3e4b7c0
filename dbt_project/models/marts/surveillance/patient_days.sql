-- One row per unit and month, with totals: patients counted at midnight.
select
    level,
    unit,
    month,
    patient_days,
    icu_days
from {{ ref('int_surveillance_counts') }}
