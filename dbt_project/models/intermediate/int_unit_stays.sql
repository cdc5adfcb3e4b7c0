-- One row per period on a unit, never overlapping within an admission: a stay ends when the
-- patient leaves, enters the next unit, is discharged or dies. `left_at` is null while there.
with bounded as (
    select
        stays.patient_id,
        stays.admission_id,
        stays.unit,
        stays.bed,
        stays.is_icu,
        stays.entered_at,
        least(
            stays.left_at,
            admissions.ended_at,
            lead(stays.entered_at) over (
                partition by stays.admission_id
                order by stays.entered_at, stays.is_icu, stays.unit, stays.bed, stays.left_at
            )
        ) as left_at
    from {{ ref('stg_unit_stays') }} as stays
    inner join {{ ref('int_admissions') }} as admissions
        on stays.admission_id = admissions.admission_id
    where
        stays.set_aside is null
        and (stays.left_at is null or stays.left_at > stays.entered_at)
)

select *
from bounded
where left_at is null or left_at > entered_at
