-- One row per admission and day: other patients on its unit who were then known to have
-- C. difficile. A case counts from its result until the days of its episode have passed.
-- This is the one feature that depends on other patients.
with cases as (
    select
        stays.patient_id,
        stays.unit,
        greatest(results.known_at, stays.entered_at) as counted_from,
        least(
            results.superseded_at,
            stays.left_at,
            {{ add_hours('results.collected_at', 24 * setting('cdi_duplicate_days')) }}
        ) as counted_before
    from {{ ref('int_cdi_results') }} as results
    inner join {{ ref('int_unit_stays') }} as stays on results.patient_id = stays.patient_id
    where results.is_positive
),

midnights as (
    select
        patient_id,
        unit,
        {{ series(calendar_day('counted_from'), calendar_day('counted_before') ~ ' - 1') }}
            as calendar_day
    from cases
),

located as (
    select
        days.patient_id,
        days.admission_id,
        days.scored_at,
        stays.unit,
        {{ calendar_day('days.scored_at') }} as calendar_day
    from {{ ref('int_cdi_history') }} as days
    left join {{ ref('int_unit_stays') }} as stays
        on
            days.admission_id = stays.admission_id
            and days.scored_at >= stays.entered_at
            and days.scored_at < coalesce(stays.left_at, cast('9999-01-01' as timestamp))
    -- Patients whose dates were shifted one by one never really shared a ward.
    where {{ 'false' if setting('shifted_dates') else 'true' }}
),

counted as (
    select
        located.patient_id,
        located.admission_id,
        located.scored_at,
        case when located.unit is not null then count(distinct midnights.patient_id) end
            as unit_cdi_cases
    from located
    left join midnights
        on
            located.unit = midnights.unit
            and located.calendar_day = midnights.calendar_day
            and located.patient_id <> midnights.patient_id
    group by located.patient_id, located.admission_id, located.scored_at, located.unit
)

select
    *,
    cast(sum(unit_cdi_cases) over (partition by admission_id order by scored_at) as bigint)
        as unit_cdi_case_days
from counted
