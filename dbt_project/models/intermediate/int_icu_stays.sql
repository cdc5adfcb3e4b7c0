-- One row per ICU stay of an adult. A short time away, in theatre or recovery, does not end it.
with icu_periods as (
    select
        stays.patient_id,
        stays.admission_id,
        stays.entered_at,
        least(stays.left_at, admissions.ended_at) as left_at,
        admissions.died_at
    from {{ ref('stg_unit_stays') }} as stays
    inner join {{ ref('int_admissions') }} as admissions
        on stays.admission_id = admissions.admission_id
    where
        stays.set_aside is null
        and stays.is_icu
        and (admissions.ended_at is null or stays.entered_at < admissions.ended_at)
        -- Birth dates are optional, and a feed without them must still be scored.
        and (admissions.age is null or admissions.age >= {{ setting('adult_age') }})
),

with_gaps as (
    select
        *,
        max(coalesce(left_at, {{ as_of() }})) over (
            partition by admission_id
            order by entered_at, left_at nulls last
            rows between unbounded preceding and 1 preceding
        ) as previous_left_at
    from icu_periods
),

numbered as (
    select
        *,
        sum(
            case
                when
                    {{ hours_between('previous_left_at', 'entered_at') }}
                    <= {{ setting('icu_gap_hours') }} then 0
                else 1
            end
        ) over (partition by admission_id order by entered_at, left_at nulls last) as stay_number
    from with_gaps
),

stays as (
    select
        patient_id,
        admission_id,
        stay_number,
        died_at,
        min(entered_at) as entered_at,
        case when count(left_at) = count(*) then max(left_at) end as exited_at
    from numbered
    group by patient_id, admission_id, stay_number, died_at
)

select
    patient_id,
    admission_id,
    concat(admission_id, '-', stay_number) as icu_stay_id,
    entered_at,
    exited_at,
    case
        when died_at <= exited_at then 'death'
        when exited_at is not null then 'discharge'
    end as exit_reason
from stays
