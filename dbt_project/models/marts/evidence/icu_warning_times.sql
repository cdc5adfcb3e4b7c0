-- One row per landmark model, landmark, quartile and warning level.
with levels as (
    select cast(0.02 as double) as warning_level
    union all
    select 0.04 as warning_level
    union all
    select 0.08 as warning_level
    union all
    select 0.16 as warning_level
),

crossings as (
    select
        curves.model,
        curves.model_version,
        curves.landmark_hour,
        curves.quartile,
        levels.warning_level,
        min(
            case when curves.predicted >= levels.warning_level then curves.hours_ahead end
        ) as hours_to_warning
    from {{ ref('icu_incidence_curves') }} as curves
    cross join levels
    group by
        curves.model,
        curves.model_version,
        curves.landmark_hour,
        curves.quartile,
        levels.warning_level
)

select
    *,
    max(case when model = 'lmcr' then hours_to_warning end) over (
        partition by landmark_hour, quartile, warning_level
    ) - hours_to_warning as lead_hours
from crossings
