-- One row per patient and possible onset, from the label's source or from a review, with the
-- ruling that stands on it.
with proposed as (
    select
        patient_id,
        onset_at,
        known_at,
        'derived' as origin
    from {{ ref('int_antimicrobial_courses') }}
    where (select source.label_source from {{ ref('int_icu_label_source') }} as source) = 'derived'
    union all
    select
        patient_id,
        onset_at,
        min(known_at) as known_at,
        'adjudicated' as origin
    from {{ ref('stg_infection_onsets') }}
    where set_aside is null
    group by patient_id, onset_at
),

-- A ruling names an onset to the minute, or by its date alone.
reviews as (
    select
        patient_id,
        onset_at,
        decision,
        known_at,
        date_trunc('minute', onset_at) as names_from,
        case
            when onset_at_is_date then {{ add_hours('onset_at', 24) }}
            else date_trunc('minute', onset_at) + interval 1 minute
        end as names_before
    from {{ ref('stg_infection_reviews') }}
    where set_aside is null and decision in ('confirm', 'reject', 'add')
),

unmatched as (
    select
        reviews.patient_id,
        reviews.onset_at,
        coalesce(
            min(case when reviews.decision = 'add' then reviews.known_at end), min(reviews.known_at)
        ) as known_at,
        case when bool_or(reviews.decision = 'add') then 'review' else 'unmatched' end as origin
    from reviews
    where
        not exists (
            select 1 from proposed
            where
                proposed.patient_id = reviews.patient_id
                and proposed.onset_at >= reviews.names_from
                and proposed.onset_at < reviews.names_before
        )
    group by reviews.patient_id, reviews.onset_at
),

onsets as (
    select * from proposed
    union all
    select * from unmatched
),

-- The latest ruling stands. Of two at one time, a rejection does.
ruled as (
    select
        onsets.*,
        reviews.decision,
        reviews.known_at as reviewed_at,
        row_number() over (
            partition by onsets.patient_id, onsets.onset_at
            order by reviews.known_at desc, reviews.decision desc
        ) as place
    from onsets
    left join reviews
        on
            onsets.patient_id = reviews.patient_id
            and onsets.onset_at >= reviews.names_from
            and onsets.onset_at < reviews.names_before
)

select
    patient_id,
    onset_at,
    known_at,
    origin,
    decision,
    reviewed_at
from ruled
where place = 1
