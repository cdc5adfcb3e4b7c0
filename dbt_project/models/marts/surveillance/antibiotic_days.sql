-- One row per unit and month, with totals: patient-days under a systemic antibiotic order.
-- A source without medications has no rows, which is not the same as no antibiotics.
select
    level,
    unit,
    month,
    patient_days,
    antibiotic_days,
    high_risk_antibiotic_days,
    days_of_therapy,
    1000 * antibiotic_days / patient_days as antibiotic_days_per_1000,
    1000 * days_of_therapy / patient_days as days_of_therapy_per_1000
from {{ ref('int_surveillance_counts') }}
where
    patient_days > 0
    and exists (
        select 1 from {{ ref('stg_medications') }} as orders
        where orders.set_aside is null
    )
