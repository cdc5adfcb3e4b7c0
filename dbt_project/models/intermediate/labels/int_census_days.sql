-- One row per admission and date at whose closing midnight the patient was in hospital.
with admissions as (
    select
        patient_id,
        admission_id,
        admitted_at,
        {{ series(1, day_number('admitted_at', 'coalesce(ended_at, ' ~ as_of() ~ ')') ~ ' - 1') }}
            as hospital_day
    from {{ ref('int_admissions') }}
),

days as (
    select
        patient_id,
        admission_id,
        {{ add_hours("date_trunc('day', admitted_at)", '24 * (hospital_day - 1)') }} as starts_at,
        {{ add_hours("date_trunc('day', admitted_at)", '24 * hospital_day') }} as midnight
    from admissions
),

antibiotics as (
    select
        days.admission_id,
        days.midnight,
        count(distinct orders.ingredient) as antibiotic_count,
        bool_or(orders.is_high_risk) as has_high_risk
    from days
    inner join {{ ref('int_drug_orders') }} as orders
        on
            days.patient_id = orders.patient_id
            and days.midnight > orders.started_at
            and (
                days.starts_at <= orders.started_at
                or days.starts_at < {{ end_or_never('orders.stopped_at') }}
            )
    where orders.is_antibiotic and orders.is_systemic
    group by days.admission_id, days.midnight
)

select
    days.patient_id,
    days.admission_id,
    cast(days.starts_at as date) as census_date,
    stays.unit,
    coalesce(stays.is_icu, false) and exists (
        select 1 from {{ ref('int_icu_stays') }} as cohort
        where cohort.admission_id = days.admission_id
    ) as is_icu_day,
    coalesce(antibiotics.antibiotic_count, 0) as antibiotic_count,
    coalesce(antibiotics.has_high_risk, false) as has_high_risk
from days
left join {{ ref('int_unit_stays') }} as stays
    on
        days.admission_id = stays.admission_id
        and days.midnight > stays.entered_at
        and days.midnight <= {{ end_or_never('stays.left_at') }}
left join antibiotics
    on days.admission_id = antibiotics.admission_id and days.midnight = antibiotics.midnight
