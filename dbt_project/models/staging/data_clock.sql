-- One row: the moment up to which the data is complete.
-- Planned stop times and assumed delays are not records, so they are not listed here.
{% set recorded_times = {
    'src_admissions': ['admitted_at', 'discharged_at', 'died_at'],
    'src_unit_stays': ['entered_at', 'left_at'],
    'src_observations': ['observed_at', 'available_at'],
    'src_monitor_vitals': ['observed_at'],
    'src_medications': ['started_at'],
    'src_microbiology': ['collected_at', 'available_at'],
    'src_devices': ['started_at'],
    'src_notes': ['written_at', 'available_at'],
    'src_infection_onsets': ['onset_at', 'available_at'],
} %}

with present as (
    select
        {% if setting('shifted_dates') %}
            cast('9000-01-01' as timestamp) as future_after
        {% else %}
            {{ wall_clock() }} as future_after
        {% endif %}
),

latest as (
    {% for table, columns in recorded_times.items() %}
        select
            greatest(
                {% for column in columns %}
                    max(case when {{ column }} <= future_after then {{ column }} end),
                {% endfor %}
                null
            ) as recorded_at
        from {{ ref(table) }}
        cross join present
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    {% if setting('as_of') %}
        cast({{ literal(setting('as_of')) }} as timestamp) as as_of,
    {% else %}
        (select max(latest.recorded_at) from latest) as as_of,
    {% endif %}
    future_after
from present
