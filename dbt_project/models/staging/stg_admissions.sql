-- One row per input row. Discharge and death are hidden until they have happened.
-- Clerks often admit a patient again before they close the last stay, so an overlap of up to a day
-- ends the earlier admission when the later begins. A longer one sets the later one aside.
{% set overlap_hours = 24 %}
{#- A patient without a reading or an order for this long is taken not to be in hospital. #}
{% set quiet_hours = 72 %}
{#- Records can still be filed for this long after a patient has left. #}
{% set leaving_hours = 12 %}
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
        {{ once_past('least(left_at, death_at)') }} as ended_at
    from timed
),

sequenced as (
    select
        *,
        max(case when ended_at is null then admitted_at end) over (
            partition by patient_id, unusable
            order by admitted_at
            range between unbounded preceding and interval 1 second preceding
        ) as open_since
    from ended
),

-- An admission that begins while another is open is either a readmission, and nobody closed the
-- first, or an encounter within it, such as a day procedure. The patient's other records tell.
later as (
    select *
    from sequenced
    where unusable is null and open_since is not null
),

records as (
    select
        patient_id,
        observed_at as recorded_at
    from {{ ref('src_observations') }}
    where _fault is null and greatest(observed_at, available_at) <= {{ as_of() }}
    {% for table, time in [('monitor_vitals', 'observed_at'), ('medications', 'started_at')] %}
        union all
        select
            patient_id,
            {{ time }} as recorded_at
        from {{ ref('src_' ~ table) }}
        where _fault is null and {{ time }} <= {{ as_of() }}
    {% endfor %}
),

around as (
    select
        later.admission_id,
        {{ hours_between('records.recorded_at', 'later.admitted_at') }} as hours_before,
        {{ hours_between('later.ended_at', 'records.recorded_at') }} as hours_after,
        floor({{ hours_between('later.open_since', 'records.recorded_at') }} / 168) as week,
        floor({{ hours_between('later.open_since', 'later.admitted_at') }} / 168) as whole_weeks
    from later
    inner join records
        on
            later.patient_id = records.patient_id
            and later.open_since <= records.recorded_at
            and records.recorded_at
            <= {{ add_hours('coalesce(later.ended_at, later.admitted_at)', quiet_hours) }}
),

-- The hours just before an admission are its own, in the emergency department. A test before a
-- planned admission says nothing either, so the patient must also have been seen every week.
signs as (
    select
        admission_id,
        bool_or(
            hours_before > {{ setting('pre_admission_hours') }}
            and hours_before <= {{ quiet_hours }}
        )
        and count(distinct case when week < whole_weeks then week end) = max(whole_weeks)
            as was_seen_before,
        bool_or(hours_after > {{ leaving_hours }}) as was_seen_after
    from around
    group by admission_id
),

last_moves as (
    select
        ended.patient_id,
        ended.admitted_at,
        max(stays.entered_at) as moved_at
    from ended
    inner join {{ ref('src_unit_stays') }} as stays on ended.admission_id = stays.admission_id
    where
        ended.unusable is null
        and ended.ended_at is null
        and stays._fault is null
        and stays.entered_at <= {{ as_of() }}
    group by ended.patient_id, ended.admitted_at
),

weighed as (
    select
        later.patient_id,
        later.open_since,
        later.admitted_at,
        coalesce(signs.was_seen_before, false)
        or {{ hours_between('later.open_since', 'later.admitted_at') }} <= {{ quiet_hours }}
            as was_in_hospital,
        later.ended_at is not null and later.death_at is null as has_returned,
        last_moves.moved_at >= later.ended_at as has_moved_since,
        -- After a short encounter the patient is taken to be back until their records stay quiet.
        signs.was_seen_after or (
            {{ hours_between('later.admitted_at', 'later.ended_at') }} <= {{ overlap_hours }}
            and {{ hours_between('later.ended_at', as_of()) }} <= {{ quiet_hours }}
        ) as has_stayed
    from later
    left join signs on later.admission_id = signs.admission_id
    left join last_moves
        on later.patient_id = last_moves.patient_id and later.open_since = last_moves.admitted_at
),

readmissions as (
    select
        patient_id,
        open_since,
        min(admitted_at) as readmitted_at,
        min(case when was_in_hospital then admitted_at end) as taken_over_at
    from weighed
    where
        not coalesce(has_returned and (has_moved_since or (was_in_hospital and has_stayed)), false)
    group by patient_id, open_since
),

closed as (
    select
        ended.*,
        coalesce(ended.ended_at, readmissions.readmitted_at, {{ as_of() }}) as runs_until,
        case
            when ended.unusable is not null or ended.ended_at is not null then ended.unusable
            when readmissions.readmitted_at is distinct from readmissions.taken_over_at
                then 'never closed, though the patient was admitted again'
            when
                {{ hours_between(
                    'ended.admitted_at', 'coalesce(readmissions.readmitted_at, ' ~ as_of() ~ ')'
                ) }} > {{ setting('max_open_stay_days') }} * 24
                then 'never closed'
        end as unclosed
    from ended
    left join readmissions
        on
            ended.patient_id = readmissions.patient_id
            and ended.admitted_at = readmissions.open_since
),

preceded as (
    select
        *,
        lag(admitted_at) over (
            partition by patient_id, unclosed
            order by admitted_at asc, ended_at desc nulls first, admission_id asc
        ) as previous_admitted_at,
        max(runs_until) over earlier as previous_ended_at,
        -- A discharge given as a date may have been at any time of that day.
        max(least(runs_until, discharged_at)) over earlier as previous_lasted_until
    from closed
    window earlier as (
        partition by patient_id, unclosed
        order by admitted_at
        range between unbounded preceding and interval 1 second preceding
    )
),

judged as (
    select
        *,
        case
            when unclosed is not null then unclosed
            when previous_admitted_at = admitted_at then 'overlaps another admission'
            when
                admitted_at < previous_lasted_until
                and ended_at <= previous_lasted_until
                and death_at is null
                and {{ hours_between('admitted_at', 'ended_at') }} <= {{ overlap_hours }}
                then 'within another admission'
            when {{ hours_between('admitted_at', 'previous_ended_at') }} > {{ overlap_hours }}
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
