-- One row per input row, in the dictionary's unit.
with converted as (
    select
        readings.patient_id,
        readings.concept,
        readings.observed_at,
        readings._file,
        concepts.minimum,
        concepts.maximum,
        case
            when units.factor is not null then (readings.value + units.shift) * units.factor
            when concepts.may_be_fraction and readings.value <= 1 then readings.value * 100
            else readings.value
        end as value,
        greatest(
            {{ end_if_date('readings.observed_at') }},
            coalesce(
                {{ end_if_date('readings.available_at') }},
                {{ add_hours(
                    'readings.observed_at',
                    "case when concepts.kind = 'vital' then 0 else " ~ setting('lab_delay_hours') ~ " end"
                ) }}
            )
        ) as known_at
    from {{ ref('src_observations') }} as readings
    left join {{ source('dictionaries', 'concepts') }} as concepts
        on readings.concept = concepts.concept
    left join {{ source('dictionaries', 'concept_units') }} as units
        on readings.concept = units.concept and readings.unit = units.unit
)

select
    patient_id,
    concept,
    value,
    observed_at,
    known_at,
    _file,
    case
        when minimum is null then 'unmapped concept'
        when value is null then 'empty value'
        when value not between minimum and maximum then 'implausible value'
        when known_at > {{ as_of() }} then 'not yet known'
    end as set_aside
from converted
