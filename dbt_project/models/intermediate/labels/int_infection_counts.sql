-- One row per rate to publish: its events and days, or why it is withheld.
{% set measures = [
    ('hospital_onset_cdi', 'cdi_events', 'patient_days', 10000, 'cdi'),
    ('icu_infection', 'icu_infections', 'icu_days', 1000, 'icu'),
    ('icu_infection_off_antimicrobials', 'untreated_icu_infections', 'icu_days', 1000, 'icu'),
] %}

with gaps as (
    select
        case
            when
                not exists (
                    select 1 from {{ ref('stg_microbiology') }} as tests
                    where tests.set_aside is null and tests.test like 'cdiff%'
                ) and not exists (select 1 from {{ ref('cdi_events') }})
                then 'The source has no C. difficile tests.'
        end as hospital_onset_cdi,
        case
            when source.label_source = 'none'
                then 'The source has neither adjudicated onsets nor medications.'
            when {{ literal(setting('source')) }} = 'challenge2019'
                then 'Records without sepsis were cut short, so any rate per day would be too high.'
        end as icu_infection,
        case
            when
                not exists (
                    select 1 from {{ ref('stg_medications') }} as orders
                    where orders.set_aside is null
                )
                then 'The source has no medications.'
        end as icu_infection_off_antimicrobials
    from {{ ref('int_icu_label_source') }} as source
),

counts as (
    {% for measure, events, days, per_days, task in measures %}
        select
            '{{ measure }}' as measure,
            totals.level,
            totals.unit,
            totals.month,
            totals.{{ events }} as events,
            totals.{{ days }} as days,
            {{ per_days }} as per_days,
            {{ add_hours(
                'cast(totals.month + interval 1 month as timestamp)',
                setting(task ~ '_label_delay_hours')
            ) }} > {{ as_of() }} as is_provisional,
            gaps.{{ measure }} as withheld_reason
        from {{ ref('int_surveillance_counts') }} as totals
        cross join gaps
        where totals.{{ days }} > 0 or totals.{{ events }} > 0 or totals.level = 'hospital'
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    measure,
    level,
    unit,
    month,
    case when withheld_reason is null then events end as events,
    days,
    per_days,
    is_provisional,
    withheld_reason
from counts
{% if setting('shifted_dates') %}
    union all
    select
        measure,
        level || '_month' as level,
        unit,
        month,
        null as events,
        null as days,
        per_days,
        is_provisional,
        'Dates are shifted per patient, so patients share no calendar.' as withheld_reason
    from counts
{% endif %}
