-- One row per unit and month, per unit, per month and for everything: days and events.
-- Where dates are shifted patients share no calendar, so there are no rows by month.
-- A unit's name is free text, so those with only a few patients are counted together.
{% set day_counts = {
    'patient_days': '1',
    'icu_days': 'cast(is_icu_day as int)',
    'antibiotic_days': 'cast(antibiotic_count > 0 as int)',
    'high_risk_antibiotic_days': 'cast(has_high_risk as int)',
    'days_of_therapy': 'antibiotic_count',
} %}

with facts as (
    select
        patient_id,
        unit,
        census_date as fact_date,
        {% for name, count in day_counts.items() %}
            {{ count }} as {{ name }},
        {% endfor %}
        null as event
    from {{ ref('int_census_days') }}
    union all
    select
        patient_id,
        unit,
        cast(collected_at as date) as fact_date,
        {% for name in day_counts %}
            0 as {{ name }},
        {% endfor %}
        'cdi' as event
    from {{ ref('cdi_events') }}
    where onset = 'hospital' and episode = 'incident'
    union all
    select
        patient_id,
        unit,
        cast(onset_at as date) as fact_date,
        {% for name in day_counts %}
            0 as {{ name }},
        {% endfor %}
        case when on_antimicrobials_at_onset then 'icu_treated' else 'icu_untreated' end as event
    from {{ ref('icu_infections') }}
),

units as (
    select
        unit,
        case
            when count(distinct patient_id) >= {{ setting('min_group_patients') }} then unit
            else 'Other units'
        end as published_unit
    from facts
    group by unit
),

dated as (
    select
        units.published_unit as unit,
        cast(date_trunc('month', facts.fact_date) as date) as month,
        {% for name in day_counts %}
            facts.{{ name }},
        {% endfor %}
        facts.event
    from facts
    left join units on facts.unit = units.unit
),

totals as (
    select
        concat(
            case when grouping(unit) = 0 then 'unit' else 'hospital' end,
            case when grouping(month) = 0 then '_month' else '' end
        ) as level,
        unit,
        month,
        {% for name in day_counts %}
            cast(coalesce(sum({{ name }}), 0) as bigint) as {{ name }},
        {% endfor %}
        count(*) filter (where event = 'cdi') as cdi_events,
        count(*) filter (where event in ('icu_treated', 'icu_untreated')) as icu_infections,
        count(*) filter (where event = 'icu_untreated') as untreated_icu_infections
    from dated
    group by cube (unit, month)
)

select *
from totals
where
    (unit is not null or level in ('hospital', 'hospital_month'))
    {% if setting('shifted_dates') %}and month is null{% endif %}
