-- One row per input row. Discharge and death are hidden until they have happened.
-- Clerks often admit a patient again before they close the last stay, so an overlap of up to a day
-- ends the earlier admission when the later begins. A longer one sets one of them aside.
{% set overlap_hours = 24 %}
{% set oldest_age = 125 %}

with timed as (
    select
        *,
        {{ end_if_date('discharged_at') }} as left_at,
        -- A death in this admission is no later than its discharge.
        case
            when coalesce(died, died_at <= {{ end_if_date('discharged_at') }}, died_at is not null)
                then least({{ end_if_date('died_at') }}, {{ end_if_date('discharged_at') }})
        end as death_at,
        coalesce(fault, case when admitted_at > {{ as_of() }} then 'not yet known' end) as unusable
    from {{ delivered_rows('admissions') }}
),

ended as (
    select
        *,
        {{ once_past('least(left_at, death_at)') }} as ended_at,
        min(admitted_at) over (
            partition by patient_id, unusable
            order by admitted_at
            range between interval 1 second following and unbounded following
        ) as readmitted_at
    from timed
),

closed as (
    select
        *,
        case
            when unusable is not null or ended_at is not null then unusable
            when {{ hours_between('readmitted_at', as_of()) }} > {{ overlap_hours }}
                then 'never closed, though the patient was admitted again'
            when
                {{ hours_between('admitted_at', as_of()) }}
                > {{ setting('max_open_stay_days') }} * 24
                then 'never closed'
        end as unclosed
    from ended
),

preceded as (
    select
        *,
        lag(admitted_at) over (
            partition by patient_id, unclosed
            order by admitted_at asc, ended_at desc nulls first, admission_id asc
        ) as previous_admitted_at,
        max(ended_at) over (
            partition by patient_id, unclosed
            order by admitted_at
            range between unbounded preceding and interval 1 second preceding
        ) as previous_ended_at
    from closed
),

judged as (
    select
        *,
        case
            when unclosed is not null then unclosed
            when
                previous_admitted_at = admitted_at
                or {{ hours_between('admitted_at', 'previous_ended_at') }} > {{ overlap_hours }}
                then 'overlaps another admission'
        end as set_aside
    from preceded
),

followed as (
    select
        *,
        case
            when set_aside is null
                then lead(admitted_at) over (
                    partition by patient_id, set_aside order by admitted_at
                )
        end as next_admitted_at
    from judged
)

select
    followed.admission_id,
    followed.patient_id,
    followed.admitted_at,
    least({{ once_past('followed.left_at') }}, followed.next_admitted_at) as discharged_at,
    {{ once_past('followed.death_at') }} as died_at,
    followed.admission_type,
    followed.admission_location,
    followed.insurance,
    -- A spreadsheet turns 1/1/25 into the wrong century, which would make an adult a child.
    case
        when year(followed.admitted_at) - year(patients.birth_date) between -1 and {{ oldest_age }}
            then patients.birth_date
    end as born_on,
    followed._file,
    case
        when followed.next_admitted_at < coalesce(followed.ended_at, {{ as_of() }})
            then 'ended early, where the next admission begins'
        when patients.patient_id is null then 'no usable row in patients'
        when born_on is null and patients.birth_date is not null
            then 'birth_date gives an impossible age, which is left empty'
        when followed.died and followed.death_at is null
            then 'died, but has neither died_at nor discharged_at, and so is still open'
    end as remark,
    followed.set_aside
from followed
left join {{ ref('stg_patients') }} as patients
    on followed.patient_id = patients.patient_id and patients.set_aside is null
