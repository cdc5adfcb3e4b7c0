-- One row per ICU stay and landmark with any valid reading: the latest value of each concept.
-- Readings are reduced to one per landmark step first, so work is linear in their number.
with timed as (
    select
        stays.patient_id,
        stays.icu_stay_id,
        readings.concept,
        readings.value,
        readings.observed_at,
        readings.known_at,
        greatest(
            0, {{ first_landmark_from(hours_between('stays.entered_at', 'readings.known_at')) }}
        ) as first_index,
        {{ last_landmark_by(hours_between(
            'stays.entered_at',
            'least(readings.valid_until, coalesce(stays.exited_at, ' ~ as_of() ~ '))'
        )) }} as last_index
    from {{ ref('concept_values') }} as readings
    inner join {{ ref('int_icu_stays') }} as stays on readings.patient_id = stays.patient_id
),

last_in_step as (
    select
        patient_id,
        icu_stay_id,
        concept,
        first_index,
        max(last_index) as last_index,
        {{ last_by('value', ['known_at', 'observed_at', 'value']) }} as value
    from timed
    where first_index <= last_index
    group by patient_id, icu_stay_id, concept, first_index
),

superseded as (
    select
        *,
        lead(first_index) over (partition by icu_stay_id, concept order by first_index)
            as next_index
    from last_in_step
),

carried as (
    select
        patient_id,
        icu_stay_id,
        concept,
        value,
        {{ series('first_index', 'least(last_index, next_index - 1)') }} as _landmark_index
    from superseded
)

select
    {% for concept in concept_names() %}
        max(case when concept = '{{ concept }}' then value end) as {{ adapter.quote(concept) }},
    {% endfor %}
    patient_id,
    icu_stay_id,
    _landmark_index
from carried
group by patient_id, icu_stay_id, _landmark_index
