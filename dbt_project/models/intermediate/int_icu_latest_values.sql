-- One row per ICU stay and landmark with any valid reading: the latest value of each concept.
with timed as (
    select
        *,
        greatest(0, {{ first_landmark_from('stay_hour') }}) as first_index,
        {{ last_landmark_by('valid_until_hour') }} as last_index
    from {{ ref('int_icu_reading_blocks') }}
),

superseded as (
    select
        *,
        lead(first_index) over (partition by icu_stay_id, concept order by stay_hour) as next_index
    from timed
),

carried as (
    select
        patient_id,
        icu_stay_id,
        concept,
        latest,
        {{ series('first_index', 'least(last_index, next_index - 1)') }} as _landmark_index
    from superseded
)

select
    {% for concept in concept_names() %}
        max(case when concept = '{{ concept }}' then latest end) as {{ adapter.quote(concept) }},
    {% endfor %}
    patient_id,
    icu_stay_id,
    _landmark_index
from carried
group by patient_id, icu_stay_id, _landmark_index
