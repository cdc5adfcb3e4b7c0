-- One row per ICU stay and landmark with any vital sign in (landmark - 24 h, landmark]: each
-- sign's mean, from the monitor where it recorded that sign and from the chart otherwise.
with sums as (
    select
        patient_id,
        icu_stay_id,
        concept,
        stay_hour,
        samples,
        total,
        true as is_monitor
    from {{ ref('int_icu_monitor_hours') }}
    union all
    select
        patient_id,
        icu_stay_id,
        concept,
        stay_hour,
        readings as samples,
        total,
        false as is_monitor
    from {{ ref('int_icu_reading_blocks') }}
    where concept in ('{{ vital_signs() | join("', '") }}')
),

windows as (
    select
        *,
        {{ landmarks_within('stay_hour', 24) }} as _landmark_index
    from sums
),

means as (
    select
        patient_id,
        icu_stay_id,
        _landmark_index,
        concept,
        coalesce(
            cast(sum(total) filter (where is_monitor) as double)
            / sum(samples) filter (where is_monitor),
            cast(sum(total) as double) / sum(samples)
        ) as mean
    from windows
    group by patient_id, icu_stay_id, _landmark_index, concept
)

select
    {% for sign in vital_signs() %}
        max(case when concept = '{{ sign }}' then mean end) as {{ sign }}_mean_24h,
    {% endfor %}
    patient_id,
    icu_stay_id,
    _landmark_index
from means
group by patient_id, icu_stay_id, _landmark_index
