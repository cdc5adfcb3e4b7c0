-- One row per admission. An event belongs to it when events_after < time <= events_until, which
-- takes in the emergency department's hours unless they fall in the previous admission.
with admissions as (
    select
        *,
        least(discharged_at, died_at) as ended_at
    from {{ ref('stg_admissions') }}
    where set_aside is null
),

sequenced as (
    select
        *,
        -- An earlier admission that overlaps this one must not be known to end later.
        case
            when row_number() over (partition by patient_id order by admitted_at, admission_id) > 1
                then least(
                    admitted_at,
                    lag(ended_at) over (partition by patient_id order by admitted_at, admission_id)
                )
        end as previous_ended_at,
        lead(admitted_at) over (
            partition by patient_id order by admitted_at, admission_id
        ) as next_admitted_at
    from admissions
)

select
    sequenced.patient_id,
    sequenced.admission_id,
    sequenced.admitted_at,
    sequenced.ended_at,
    sequenced.died_at,
    sequenced.previous_ended_at,
    {#- Times have microseconds, so one microsecond earlier makes an open bound include its end. #}
    greatest(
        {{ add_hours('sequenced.admitted_at', -setting('pre_admission_hours')) }}
        - interval 1 microsecond,
        case
            when sequenced.previous_ended_at < sequenced.admitted_at
                then sequenced.previous_ended_at
            when sequenced.previous_ended_at is not null
                then sequenced.admitted_at - interval 1 microsecond
        end
    ) as events_after,
    least(
        coalesce(sequenced.ended_at, {{ as_of() }}),
        sequenced.next_admitted_at - interval 1 microsecond
    ) as events_until,
    year(sequenced.admitted_at) - year(sequenced.born_on) - case
        when
            month(sequenced.admitted_at) * 100 + day(sequenced.admitted_at)
            < month(sequenced.born_on) * 100 + day(sequenced.born_on)
            then 1
        else 0
    end as age,
    patients.sex,
    patients.ethnicity,
    sequenced.admission_type,
    sequenced.admission_location,
    sequenced.insurance
from sequenced
left join {{ ref('stg_patients') }} as patients
    on sequenced.patient_id = patients.patient_id and patients.set_aside is null
