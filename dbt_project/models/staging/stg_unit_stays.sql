-- One row per input row. Leaving is hidden until it has happened. `moved_on_at` is when the patient
-- next entered a unit for more than a visit, such as to theatre. It ends a stay that nobody closed.
{% set visit_hours = 12 %}

with admissions as (
    select
        admission_id,
        patient_id,
        discharged_at,
        least(discharged_at, died_at) as ended_at
    from {{ ref('stg_admissions') }}
    where set_aside is null
),

named_admissions as (
    select
        admission_id,
        min(case when set_aside = 'not yet known' then set_aside end) as pending
    from {{ ref('stg_admissions') }}
    group by admission_id
),

judged as (
    select
        admissions.patient_id,
        admissions.ended_at,
        stays.admission_id,
        stays.unit,
        stays.bed,
        stays.is_icu,
        stays.entered_at,
        {{ once_past(end_if_date('stays.left_at')) }} as left_at,
        stays.left_at_is_date,
        stays._file,
        case
            when stays.fault is not null then stays.fault
            when named_admissions.admission_id is null then 'unknown admission_id'
            when admissions.admission_id is null
                then coalesce(named_admissions.pending, 'its admission is set aside')
            when stays.entered_at > admissions.discharged_at then 'entered_at after discharge'
            when stays.entered_at > {{ as_of() }} then 'not yet known'
            when
                {{ hours_between(
                    'stays.entered_at', 'coalesce(admissions.ended_at, ' ~ as_of() ~ ')'
                ) }} > {{ setting('max_stay_days') }} * 24
                then 'end of admission too long after entered_at'
        end as set_aside
    from {{ delivered_rows('unit_stays') }} as stays
    left join named_admissions on stays.admission_id = named_admissions.admission_id
    left join admissions on stays.admission_id = admissions.admission_id
),

followed as (
    select
        *,
        min(
            case
                when
                    left_at is null
                    or left_at >= ended_at
                    or {{ hours_between('entered_at', 'left_at') }} > {{ visit_hours }}
                    then entered_at
            end
        ) over (
            partition by admission_id, set_aside
            order by entered_at
            range between interval 1 second following and unbounded following
        ) as moved_on_at
    from judged
)

select
    patient_id,
    admission_id,
    unit,
    bed,
    is_icu,
    entered_at,
    least(left_at, case when left_at is null or left_at_is_date then moved_on_at end) as left_at,
    moved_on_at,
    _file,
    case
        when left_at is null and moved_on_at is not null
            then 'not closed, so ended where a later stay begins'
    end as remark,
    set_aside
from followed
