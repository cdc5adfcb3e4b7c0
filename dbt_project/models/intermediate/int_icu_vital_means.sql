-- One row per ICU stay and landmark with any vital sign in (landmark - 24 h, landmark]: each
-- sign's mean, from the monitor where it recorded that sign and from the chart otherwise.
with samples as (
    select * from {{ signal_samples(vital_signs()) }}
),

timed as (
    select
        samples.*,
        stays.icu_stay_id,
        {{ hours_between('stays.entered_at', 'samples.known_at') }} as stay_hour
    from samples
    inner join {{ ref('int_icu_stays') }} as stays on samples.patient_id = stays.patient_id
    where stays.exited_at is null or samples.known_at <= stays.exited_at
),

-- Samples that the same landmarks see are summed once.
sums as (
    select
        patient_id,
        icu_stay_id,
        is_monitor,
        {% for sign in vital_signs() %}
            sum({{ exact(sign) }}) as {{ sign }}_sum,
            count({{ sign }}) as {{ sign }}_count,
        {% endfor %}
        greatest(0, {{ first_landmark_from('stay_hour') }}) as first_index,
        {{ first_landmark_from('stay_hour + 24') }} - 1 as last_index
    from timed
    where stay_hour + 24 > {{ setting('icu_first_landmark_hour') }}
    group by all
),

windows as (
    select
        *,
        {{ series('first_index', 'last_index') }} as _landmark_index
    from sums
)

select
    {% for sign in vital_signs() %}
        coalesce(
            cast(sum({{ sign }}_sum) filter (where is_monitor) as double)
            / nullif(sum({{ sign }}_count) filter (where is_monitor), 0),
            cast(sum({{ sign }}_sum) as double) / nullif(sum({{ sign }}_count), 0)
        ) as {{ sign }}_mean_24h,
    {% endfor %}
    patient_id,
    icu_stay_id,
    _landmark_index
from windows
group by patient_id, icu_stay_id, _landmark_index
