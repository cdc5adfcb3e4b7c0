-- One row per cohort and step: how many meet this criterion and all before it.
{% set first_hour = setting('icu_first_landmark_hour') %}
{% set cohorts = {
    'icu_admissions': [
        ('Admissions', 'true'),
        ('With time on an ICU', 'has_icu_time or is_in_cohort'),
        ('Of an adult', 'is_in_cohort'),
    ],
    'icu_stays': [
        ('ICU stays of adults', 'true'),
        ('Still in the ICU at the first landmark', 'reaches_landmark'),
        ('Without an onset by then', 'onset_at is null or onset_at > landmark_at'),
        ('With an infection later in the stay', 'onset_at is not null'),
    ],
    'cdi_specimens': [
        ('Stool specimens with a C. difficile result', 'true'),
        ('Positive', 'episode is not null'),
        ('Not a duplicate', "episode <> 'duplicate'"),
        ('Not a recurrence', "episode = 'incident'"),
        ('Hospital onset', "onset = 'hospital'"),
    ],
} %}

with icu_admissions as (  -- noqa: ST03
    select
        admissions.admission_id in (
            select cohort.admission_id from {{ ref('int_icu_stays') }} as cohort
        ) as is_in_cohort,
        admissions.admission_id in (
            select stays.admission_id from {{ ref('int_unit_stays') }} as stays
            where stays.is_icu
        ) as has_icu_time
    from {{ ref('int_admissions') }} as admissions
),

icu_stays as (  -- noqa: ST03
    select
        infections.onset_at,
        {{ add_hours('stays.entered_at', first_hour) }} as landmark_at,
        coalesce(landmark_at < stays.exited_at, landmark_at <= {{ as_of() }}) as reaches_landmark
    from {{ ref('int_icu_stays') }} as stays
    left join {{ ref('icu_infections') }} as infections
        on stays.icu_stay_id = infections.icu_stay_id
),

cdi_specimens as (  -- noqa: ST03
    select
        events.onset,
        events.episode
    from {{ ref('int_cdi_results') }} as results
    left join {{ ref('cdi_events') }} as events
        on results.patient_id = events.patient_id and results.specimen_id = events.specimen_id
    where results.superseded_at is null
),

steps as (
    {% for cohort, criteria in cohorts.items() %}
        {% if not loop.first %}union all{% endif %}
        {% for criterion, _ in criteria %}
            {% if not loop.first %}union all{% endif %}
            select
                '{{ cohort }}' as cohort,
                {{ loop.index }} as step,
                '{{ criterion }}' as criterion,
                count(*) as remaining
            from {{ cohort }}
            where true and ({{ criteria[:loop.index] | map('last') | join(') and (') }})
        {% endfor %}
    {% endfor %}
)

select
    *,
    lag(remaining) over (partition by cohort order by step) - remaining as removed
from steps
