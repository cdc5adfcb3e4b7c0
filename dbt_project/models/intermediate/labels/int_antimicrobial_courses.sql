-- One row per patient and moment at which a new course of treatment starts, with the earliest
-- blood culture that pairs with it. Ingredients that start together are one row.
{% set free_hours = setting('antimicrobial_free_hours') %}

with starts as (
    select
        patient_id,
        ingredient,
        started_at,
        min(known_at) as known_at,
        max({{ end_or_never('stopped_at') }}) as runs_until
    from {{ ref('int_drug_orders') }}
    where is_treatment
    group by patient_id, ingredient, started_at
),

by_ingredient as (
    select
        *,
        max(runs_until) over (
            partition by patient_id, ingredient
            order by started_at
            rows between unbounded preceding and 1 preceding
        ) as ingredient_ran_until,
        coalesce(
            ingredient_ran_until <= {{ add_hours('started_at', -free_hours) }}, true
        ) as is_new
    from starts
),

moments as (
    select
        patient_id,
        started_at,
        {{ listed('case when is_new then ingredient end') }} as ingredients,
        min(case when is_new then known_at end) as known_at,
        max(max(runs_until)) over (
            partition by patient_id
            order by started_at
            rows between unbounded preceding and 1 preceding
        ) as treated_until
    from by_ingredient
    group by patient_id, started_at
),

courses as (
    select
        *,
        coalesce(treated_until <= {{ add_hours('started_at', -free_hours) }}, true)
            as follows_free_period
    from moments
    where ingredients is not null
),

-- Drawing the blood shows the suspicion, so a pending or negative culture counts. A cancelled
-- one does not.
cultures as (
    select
        patient_id,
        specimen_id,
        min(collected_at) as collected_at,
        min(collection_known_at) as known_at
    from {{ ref('stg_microbiology') }}
    where set_aside is null and specimen = 'blood' and test = 'culture'
    group by patient_id, specimen_id
    having
        count(*) filter (where result = 'cancelled') = 0
        or count(*) filter (where result in ('positive', 'negative')) > 0
),

pairs as (
    select
        cultures.patient_id,
        cultures.specimen_id,
        cultures.collected_at,
        cultures.known_at,
        min(courses.started_at) as course_started_at
    from cultures
    inner join courses
        on
            cultures.patient_id = courses.patient_id
            and cultures.collected_at
            >= {{ add_hours('courses.started_at', -setting('culture_before_course_hours')) }}
            and cultures.collected_at
            <= {{ add_hours('courses.started_at', setting('culture_after_course_hours')) }}
    group by cultures.patient_id, cultures.specimen_id, cultures.collected_at, cultures.known_at
),

ranked as (
    select
        *,
        row_number() over (
            partition by patient_id, course_started_at order by collected_at, known_at, specimen_id
        ) as place
    from pairs
)

select
    courses.patient_id,
    courses.started_at,
    courses.ingredients,
    courses.follows_free_period,
    ranked.specimen_id,
    ranked.collected_at as cultured_at,
    courses.follows_free_period or ranked.specimen_id is not null as is_episode,
    least(courses.started_at, ranked.collected_at) as onset_at,
    case
        when courses.follows_free_period and courses.started_at <= ranked.collected_at
            then courses.known_at
        else greatest(courses.known_at, ranked.known_at)
    end as known_at
from courses
left join ranked
    on
        courses.patient_id = ranked.patient_id
        and courses.started_at = ranked.course_started_at
        and ranked.place = 1
