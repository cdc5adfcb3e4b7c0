-- One row per ICU stay, sign and hour of the stay, counted to its end, in which a monitor gave it.
with hours as (
    select
        stays.patient_id,
        stays.icu_stay_id,
        {% for sign in vital_signs() %}
            sum({{ exact('samples.' ~ sign) }}) as {{ sign }}_total,
            count(samples.{{ sign }}) as {{ sign }}_samples,
        {% endfor %}
        ceil({{ hours_between('stays.entered_at', 'samples.known_at') }}) as stay_hour
    from {{ ref('stg_monitor_vitals') }} as samples
    inner join {{ ref('int_icu_stays') }} as stays on samples.patient_id = stays.patient_id
    where
        samples.set_aside is null
        and samples.known_at
        > {{ add_hours('stays.entered_at', setting('icu_first_landmark_hour') - 24) }}
        and (stays.exited_at is null or samples.known_at <= stays.exited_at)
    group by all
)

select
    patient_id,
    icu_stay_id,
    concept,
    stay_hour,
    samples,
    total
from hours
unpivot ((total, samples) for concept in (
    {% for sign in vital_signs() %}
        ({{ sign }}_total, {{ sign }}_samples) as {{ sign }}{% if not loop.last %},{% endif %}
    {% endfor %}
))
where samples > 0
