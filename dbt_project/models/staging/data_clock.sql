-- One row: the moment up to which the data is complete. A bad row does not move it, and nor does
-- a planned stop, an end that lies in the future or an assumed delay.
{% set event_tables = [
    'observations', 'monitor_vitals', 'medications', 'microbiology', 'devices', 'notes',
    'infection_onsets',
] %}

with admissions as (
    select *
    from {{ delivered_rows('admissions') }}
    where fault is null
),

unit_stays as (
    select stays.*
    from {{ delivered_rows('unit_stays') }} as stays
    inner join admissions on stays.admission_id = admissions.admission_id
    where
        stays.fault is null
        and (
            admissions.discharged_at is null
            or stays.entered_at <= {{ end_if_date('admissions.discharged_at') }}
        )
),

latest_movement as (
    select max(movements.recorded_at) as recorded_at
    from (
        select {{ last_recorded('admissions') }} as recorded_at from admissions
        union all
        select {{ last_recorded('unit_stays') }} as recorded_at from unit_stays
    ) as movements
),

-- Few events are newer than the last movement of a patient, and only those can matter.
{% for table in event_tables %}
    newer_{{ table }} as {{ computed('once') }} (  -- noqa: ST03
        select *
        from {{ ref('src_' ~ table) }}
        where
            greatest({{ recorded_times(table) | join(', ') }}, null)
            > (select max(m.recorded_at) from latest_movement as m)
    ),
{% endfor %}

latest as (  -- noqa: ST03
    select recorded_at from latest_movement
    {% for table in event_tables %}
        union all
        select {{ last_recorded(table) }} as recorded_at
        {% if table == 'observations' %}
            from {{ measured_rows('newer_observations', 'newer_observations') }}
        {% else %}
            from newer_{{ table }}
        {% endif %}
        where
            _fault is null
            {% if table == 'observations' %}and unmeasured is null{% endif %}
            and patient_id in (select known.patient_id from {{ ref('known_patients') }} as known)
    {% endfor %}
),

future as (  -- noqa: ST03
    select {{ first_in_future('admissions') }} as recorded_at from {{ ref('src_admissions') }}
    union all
    select {{ first_in_future('unit_stays') }} as recorded_at from {{ ref('src_unit_stays') }}
    {% for table in event_tables %}
        union all
        select {{ first_in_future(table) }} as recorded_at from newer_{{ table }}
    {% endfor %}
)

select
    {% if setting('as_of') %}
        cast({{ literal(setting('as_of')) }} as timestamp) as as_of,
    {% else %}
        (select max(latest.recorded_at) from latest) as as_of,
    {% endif %}
    {{ future_after() }} as future_after,
    -- When the same files would give another result.
    {% if setting('shifted_dates') %}
        cast(null as timestamp) as next_future_at
    {% else %}
        (select min(future.recorded_at) from future) as next_future_at
    {% endif %}
