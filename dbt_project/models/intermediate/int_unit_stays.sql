-- One row per period on a unit, never overlapping within an admission. Of stays that overlap, the
-- one entered last holds the patient, so a stay resumes after a visit elsewhere. `left_at` is null
-- while there.
with stays as (
    select
        stays.patient_id,
        stays.admission_id,
        stays.unit,
        stays.bed,
        stays.is_icu,
        stays.entered_at,
        least(stays.left_at, stays.moved_on_at, admissions.ended_at) as left_at,
        row_number() over (
            partition by stays.admission_id order by stays.entered_at, stays.is_icu, stays.unit
        ) as place
    from {{ ref('stg_unit_stays') }} as stays
    inner join {{ ref('int_admissions') }} as admissions
        on stays.admission_id = admissions.admission_id
    where stays.set_aside is null
),

moments as (
    select
        admission_id,
        entered_at as moment
    from stays
    union distinct
    select
        admission_id,
        left_at as moment
    from stays
    where left_at is not null
),

holders as (
    select
        moments.admission_id,
        moments.moment,
        max(stays.place) as place,
        lag(max(stays.place)) over (partition by moments.admission_id order by moments.moment)
            as previous_place
    from moments
    left join stays
        on
            moments.admission_id = stays.admission_id
            and moments.moment >= stays.entered_at
            and moments.moment < {{ end_or_never('stays.left_at') }}
    group by moments.admission_id, moments.moment
),

periods as (
    select
        admission_id,
        place,
        moment as entered_at,
        lead(moment) over (partition by admission_id order by moment) as left_at
    from holders
    where place is distinct from previous_place
)

select
    stays.patient_id,
    stays.admission_id,
    stays.unit,
    stays.bed,
    stays.is_icu,
    periods.entered_at,
    periods.left_at
from periods
inner join stays on periods.admission_id = stays.admission_id and periods.place = stays.place
