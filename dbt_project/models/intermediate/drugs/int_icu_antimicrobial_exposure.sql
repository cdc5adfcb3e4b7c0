-- One row per ICU stay and landmark: systemic antimicrobials as known then. An order counts from
-- the moment it is known, and a stop that lies ahead is never read.
with orders as (
    select
        patient_id,
        ingredient,
        is_prophylaxis,
        known_at,
        {{ end_or_never('stopped_at') }} as runs_until,
        -- Hours that an earlier order already covers are not counted again.
        greatest(known_at, max({{ end_or_never('stopped_at') }}) over (
            partition by patient_id, is_prophylaxis
            order by known_at, stopped_at nulls last
            rows between unbounded preceding and 1 preceding
        )) as adds_from
    from {{ ref('int_drug_orders') }}
    where is_systemic and is_antimicrobial
),

seen as (
    select
        times.patient_id,
        times.icu_stay_id,
        times._landmark_index,
        orders.ingredient,
        orders.is_prophylaxis,
        orders.runs_until > times.landmark_at as is_running,
        greatest(0, {{ hours_between(
            'greatest(orders.adds_from, admissions.admitted_at)',
            'least(orders.runs_until, times.landmark_at)'
        ) }}) as added_hours
    from {{ ref('int_icu_scoring_times') }} as times
    inner join {{ ref('int_admissions') }} as admissions
        on times.admission_id = admissions.admission_id
    left join orders
        on
            times.patient_id = orders.patient_id
            and times.landmark_at >= orders.known_at
            and admissions.admitted_at < orders.runs_until
)

select
    patient_id,
    icu_stay_id,
    _landmark_index,
    count(*) filter (where is_running and not is_prophylaxis) > 0 as on_antimicrobials,
    count(*) filter (where is_running and is_prophylaxis) > 0 as on_prophylaxis,
    count(distinct ingredient) filter (where not is_prophylaxis) as antimicrobials_so_far,
    cast(
        sum(case when not is_prophylaxis then {{ exact('added_hours') }} else 0 end) as double
    ) as antimicrobial_hours
from seen
group by patient_id, icu_stay_id, _landmark_index
