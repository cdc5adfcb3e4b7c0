-- One row per usable reading. Pulse pressure is seldom charted, so it is also derived from
-- systolic and diastolic pressures that were taken and released together.
with charted as {{ computed('each use') }} (
    select
        patient_id,
        concept,
        value,
        observed_at,
        known_at
    from {{ ref('stg_observations') }}
    where set_aside is null
),

pulse_pressures as (
    select
        patient_id,
        max(case when concept = 'systolic_pressure' then value end)
        - max(case when concept = 'diastolic_pressure' then value end) as difference,
        observed_at,
        known_at
    from charted
    where concept in ('systolic_pressure', 'diastolic_pressure', 'pulse_pressure')
    group by patient_id, observed_at, known_at
    having count(*) filter (where concept = 'pulse_pressure') = 0
),

readings as (
    select * from charted
    union all
    select
        patient_id,
        'pulse_pressure' as concept,
        difference as value,
        observed_at,
        known_at
    from pulse_pressures
)

select
    readings.patient_id,
    readings.concept,
    readings.value,
    readings.observed_at,
    readings.known_at,
    {{ add_hours('readings.known_at', 'concepts.carry_hours') }} as valid_until
from readings
inner join {{ source('dictionaries', 'concepts') }} as concepts
    on readings.concept = concepts.concept
where readings.value between concepts.minimum and concepts.maximum
