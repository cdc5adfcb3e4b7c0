-- One row per possible onset of an ICU infection, with why it does or does not count. Courses that
-- never touch an ICU stay are left out; adjudicated onsets and rulings never are.
{% set acquired_after = setting('icu_acquired_after_hours') %}
{% set free_hours = setting('antimicrobial_free_hours') %}

with placed as (
    select
        onsets.*,
        stays.admission_id,
        stays.icu_stay_id,
        courses.started_at as course_started_at,
        courses.ingredients,
        courses.follows_free_period,
        courses.specimen_id,
        courses.cultured_at,
        {{ hours_between('stays.entered_at', 'onsets.onset_at') }} as onset_hour,
        coalesce(
            onsets.onset_at between stays.entered_at and {{ end_or_never('stays.exited_at') }},
            false
        ) as is_in_stay,
        case
            when onsets.origin <> 'derived' then null
            when not courses.is_episode then 'change_of_treatment'
            when onset_hour <= {{ acquired_after }} then 'too_early'
        end as objection,
        row_number() over (
            partition by onsets.patient_id, onsets.onset_at
            order by stays.entered_at, stays.icu_stay_id
        ) as place
    from {{ ref('int_icu_onsets') }} as onsets
    left join {{ ref('int_antimicrobial_courses') }} as courses
        on
            onsets.origin = 'derived'
            and onsets.patient_id = courses.patient_id
            and onsets.onset_at = courses.onset_at
    left join {{ ref('int_icu_stays') }} as stays
        on
            onsets.patient_id = stays.patient_id
            and stays.entered_at <= coalesce(courses.started_at, onsets.onset_at)
            and onsets.onset_at <= {{ end_or_never('stays.exited_at') }}
),

weighed as (
    select
        *,
        case
            when origin = 'unmatched' then 'unmatched_review'
            when decision = 'reject' then 'rejected'
            when not is_in_stay then 'outside_stay'
            -- Any other ruling upholds the onset, whatever the rule says.
            when decision is null then objection
        end as exclusion
    from placed
    where place = 1 and (icu_stay_id is not null or origin <> 'derived' or decision is not null)
),

judged as (
    select
        *,
        min(case when exclusion is null then onset_at end) over (partition by icu_stay_id)
            as first_onset_at,
        coalesce(exclusion, case when onset_at = first_onset_at then 'counted' else 'not_first' end)
            as status
    from weighed
)

select
    patient_id,
    admission_id,
    icu_stay_id,
    onset_at,
    onset_hour,
    case when objection is null then known_at else greatest(known_at, reviewed_at) end as known_at,
    status,
    case when origin = 'unmatched' then 'review' else origin end as origin,
    course_started_at,
    ingredients,
    follows_free_period,
    specimen_id,
    cultured_at,
    decision,
    reviewed_at,
    concat(
        case origin
            when 'adjudicated' then 'Adjudicated onset.'
            when 'review' then 'Added by a review.'
            when 'unmatched' then 'A ruling names this time, but no onset has it.'
            else concat(
                'New course of ',
                ingredients,
                case
                    when follows_free_period then ' after {{ free_hours }} h without antimicrobials'
                    else ' within {{ free_hours }} h of other antimicrobials'
                end,
                case
                    when cultured_at is null then ', with no blood culture of its own.'
                    when cultured_at < course_started_at then ', dated back to its blood culture.'
                    else ', with a blood culture at or after its start.'
                end
            )
        end,
        case
            when decision <> 'reject' and origin in ('derived', 'adjudicated')
                then ' Confirmed by a review.'
            else ''
        end,
        case status
            when 'rejected' then ' Rejected by a review.'
            when 'outside_stay' then ' The onset is not within an adult ICU stay.'
            when 'change_of_treatment' then ' That is a change of treatment, not an episode.'
            when 'too_early' then ' The onset is within {{ acquired_after }} h of ICU entry.'
            when 'not_first' then ' An earlier infection counts for this stay.'
            else ''
        end
    ) as reason
from judged
