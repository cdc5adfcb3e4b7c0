-- One row per admission, finished day and flag: a reading of 1 or 0 at the end of that day.
with days as (
    select
        *,
        {{ series(1, 'last_scored_day - 1') }} as day
    from {{ ref('int_cdi_stays') }}
),

-- A stool culture goes to the laboratory with the test for C. difficile, and so gives it away.
tests as (
    select
        stays.admission_id,
        tests.test,
        greatest(1, {{ day_from_midnight('stays.first_midnight', 'tests.collection_known_at') }})
            as collected_day,
        case
            when
                tests.result = 'positive'
                and lower(coalesce(tests.organism, '')) not like '%cancel%'
                and lower(coalesce(tests.organism, '')) not like '%diff%'
                then greatest(1, {{ day_from_midnight('stays.first_midnight', 'tests.known_at') }})
        end as positive_day
    from {{ ref('stg_microbiology') }} as tests
    inner join {{ ref('int_cdi_stays') }} as stays
        on
            tests.patient_id = stays.patient_id
            and tests.collected_at > stays.events_after
            and tests.collected_at <= stays.events_until
    where
        tests.set_aside is null
        and (tests.test = 'screen' or (tests.test = 'culture' and tests.specimen <> 'stool'))
),

collected as (
    select distinct
        admission_id,
        collected_day
    from tests
    where test = 'culture'
),

reported as (
    select
        admission_id,
        positive_day,
        bool_or(test = 'culture') as culture_positive,
        bool_or(test = 'screen') as screen_positive
    from tests
    group by admission_id, positive_day
),

flagged as (
    select
        days.patient_id,
        days.admission_id,
        {{ start_of_day('days.day + 1') }} as known_at,
        {% for flag in drug_flags() %}
            drugs.{{ flag }},
        {% endfor %}
        collected.admission_id is not null as culture_collected,
        reported.culture_positive,
        reported.screen_positive
    from days
    left join {{ ref('int_drug_days') }} as drugs
        on
            days.patient_id = drugs.patient_id
            and days.calendar_days_before + days.day = drugs.calendar_day
    left join collected
        on days.admission_id = collected.admission_id and days.day = collected.collected_day
    left join reported
        on days.admission_id = reported.admission_id and days.day = reported.positive_day
)

{% for flag in drug_flags() | list + microbiology_flags() | list %}
    select
        patient_id,
        admission_id,
        '{{ flag }}' as concept,
        cast(case when {{ flag }} then 1 else 0 end as double) as value,
        known_at
    from flagged
    {% if not loop.last %}union all{% endif %}
{% endfor %}
