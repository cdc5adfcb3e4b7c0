-- One row per stool specimen and period in which its C. difficile result stood: from `known_at`
-- until `superseded_at`, when a later test reversed it. Antigen tests decide nothing.
with tests as (
    select
        *,
        lower(coalesce(organism, '')) as found
    from {{ ref('stg_microbiology') }}
    where set_aside is null and specimen = 'stool' and result in ('positive', 'negative')
),

-- Tests released together have no order among them, so any positive decides.
releases as (
    select
        patient_id,
        specimen_id,
        known_at,
        min(collected_at) as collected_at,
        bool_or(collected_at_is_date) as collected_at_is_date,
        bool_or(result = 'positive') as is_positive,
        min(case when result = 'positive' then test end) as positive_test
    from tests
    where
        test in ('cdiff_pcr', 'cdiff_toxin')
        or (
            test = 'culture'
            and found like '%diff%'
            and found like '%tox%'
            and found not like '%non%tox%'
            and found not like '%not %'
            and found not like '%neg%'
        )
    group by patient_id, specimen_id, known_at
),

compared as (
    select
        *,
        lag(is_positive) over (partition by patient_id, specimen_id order by known_at)
            as was_positive
    from releases
)

select
    patient_id,
    specimen_id,
    collected_at,
    collected_at_is_date,
    is_positive,
    positive_test,
    known_at,
    lead(known_at) over (partition by patient_id, specimen_id order by known_at) as superseded_at
from compared
where was_positive is distinct from is_positive
