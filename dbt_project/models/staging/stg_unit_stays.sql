-- One row per input row. Leaving is hidden until it has happened.
with admissions as (
    select
        admission_id,
        patient_id,
        discharged_at,
        coalesce(least(discharged_at, died_at), {{ as_of() }}) as until_at
    from {{ ref('stg_admissions') }}
    where set_aside is null
),

named_admissions as (
    select
        admission_id,
        min(case when set_aside = 'not yet known' then set_aside end) as pending
    from {{ ref('stg_admissions') }}
    group by admission_id
)

select
    admissions.patient_id,
    stays.admission_id,
    stays.unit,
    stays.bed,
    stays.is_icu,
    stays.entered_at,
    {{ once_past(end_if_date('stays.left_at')) }} as left_at,
    stays._file,
    case
        when stays.fault is not null then stays.fault
        when named_admissions.admission_id is null then 'unknown admission_id'
        when admissions.admission_id is null
            then coalesce(named_admissions.pending, 'its admission is set aside')
        when stays.entered_at > admissions.discharged_at then 'entered_at after discharge'
        when stays.entered_at > {{ as_of() }} then 'not yet known'
        when
            {{ hours_between('stays.entered_at', 'admissions.until_at') }}
            > {{ setting('max_stay_days') }} * 24
            then 'end of admission too long after entered_at'
    end as set_aside
from {{ delivered_rows('unit_stays') }} as stays
left join named_admissions on stays.admission_id = named_admissions.admission_id
left join admissions on stays.admission_id = admissions.admission_id
