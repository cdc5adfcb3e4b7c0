-- One row per patient and calendar day on which they had an antibiotic or an acid suppressant.
-- Treatment for C. difficile shows that it is already suspected, so it is left out.
with patients as (
    select
        patient_id,
        max(calendar_days_before + last_scored_day - 1) as last_day_needed
    from {{ ref('int_cdi_stays') }}
    group by patient_id
),

orders as (
    select
        orders.*,
        patients.last_day_needed,
        {{ calendar_day('orders.known_at') }} as first_day,
        {{ calendar_day('orders.stopped_at') }} as stop_day
    from {{ ref('int_drug_orders') }} as orders
    inner join patients on orders.patient_id = patients.patient_id
    where orders.is_systemic and not orders.is_cdi_treatment
),

days as (
    select
        *,
        {{ series(
            'first_day',
            'least(last_day_needed, greatest(first_day, coalesce(stop_day, last_day_needed)))'
        ) }} as calendar_day
    from orders
)

select
    patient_id,
    {% for flag in drug_groups() %}
        bool_or({{ drug_groups()[flag] }}) as {{ flag }},
    {% endfor %}
    calendar_day
from days
where is_antibiotic or is_proton_pump_inhibitor or is_h2_antagonist
group by patient_id, calendar_day
