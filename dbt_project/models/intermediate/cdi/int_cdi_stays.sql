-- One row per admission, with what ended its time at risk. Scoring starts on day 2.
-- Features run to `last_scored_day` whatever a specimen shows: a gap would give its result away.
with positives as (
    select
        admission_id,
        collected_at,
        known_at,
        onset = 'hospital' and episode <> 'duplicate' as is_counted,
        row_number() over (
            partition by admission_id
            order by collected_at, episode = 'duplicate', known_at, specimen_id
        ) as position
    from {{ ref('cdi_events') }}
    where admission_id is not null
),

stays as (
    select
        admissions.patient_id,
        admissions.admission_id,
        admissions.admitted_at,
        admissions.events_after,
        admissions.events_until,
        admissions.died_at,
        cast(cast(admissions.admitted_at as date) as timestamp) as first_midnight,
        -- An admission that runs into the next one ends there, so that no day is scored twice.
        case
            when admissions.events_until < coalesce(admissions.ended_at, {{ as_of() }})
                then admissions.events_until
            else admissions.ended_at
        end as left_at,
        positives.collected_at as positive_at,
        case when positives.is_counted then positives.collected_at end as onset_at,
        case when positives.is_counted then positives.known_at end as onset_known_at
    from {{ ref('int_admissions') }} as admissions
    left join positives
        on admissions.admission_id = positives.admission_id and positives.position = 1
)

select
    *,
    {{ calendar_day('first_midnight') }} as calendar_days_before,
    least(
        {{ day_from_midnight('first_midnight', 'left_at') }},
        cast(floor({{ hours_between('first_midnight', as_of()) }} / 24) as integer) + 1
    ) as last_scored_day
from stays
