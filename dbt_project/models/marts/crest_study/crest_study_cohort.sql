-- One row per admission while the study is on: its place in the CREST paper's case-control sample.
with stays as (
    select
        admission_id,
        max(hospital_day) as last_day,
        bool_or(outcome = 'cdi') as has_onset,
        bool_and(outcome_is_settled) as is_settled
    from {{ ref('cdi_days') }}
    group by admission_id
),

positives as (
    select distinct admission_id
    from {{ ref('cdi_events') }}
),

screened as (
    select
        admissions.patient_id,
        admissions.admission_id,
        stays.last_day,
        positives.admission_id is not null as is_case,
        case
            when not stays.is_settled then 'outcome not settled'
            when stays.last_day > 5 and (stays.has_onset or positives.admission_id is null)
                then null
            when positives.admission_id is not null then 'early or repeated positive'
            else 'short stay'
        end as exclusion
    from {{ ref('int_admissions') }} as admissions
    left join stays on admissions.admission_id = stays.admission_id
    left join positives on admissions.admission_id = positives.admission_id
    where {{ 'true' if setting('crest_study') else 'false' }}
),

drawn as (
    select
        *,
        row_number() over (partition by exclusion, is_case order by md5(admission_id)) as draw,
        count(case when is_case then 1 end) over (partition by exclusion) as cases,
        {{ hex_to_integer("substring(md5('study ' || patient_id), 1, 7)") }} as patient_draw
    from screened
),

sampled as (
    select
        *,
        exclusion is null and (is_case or draw <= 2 * cases) as is_sampled,
        patient_draw / pow(16, 7) < 0.3 as is_test
    from drawn
)

select
    patient_id,
    admission_id,
    case
        when not is_sampled then coalesce(exclusion, 'control not drawn')
        when is_case then 'case'
        else 'control'
    end as study_group,
    case
        when not is_sampled then null
        when is_case then last_day
        else greatest(5, cast(floor(last_day / 2) as bigint)) + 1
    end as index_day,
    case when is_sampled and is_test then 'test' when is_sampled then 'train' end as split,
    case when is_sampled and not is_test then patient_draw % 5 end as fold
from sampled
