-- One row per ICU stay and time at which a ward would be shown a risk, with what followed.
-- That is more than the study cohort: patients stay past its last landmark, and an onset is
-- often dated back to before times that were already scored.
{% set first_hour = setting('icu_first_landmark_hour') %}
{% set step = setting('icu_landmark_step_hours') %}
{% set horizon = setting('icu_horizon_hours') %}

with stays as (
    select
        stays.*,
        infections.onset_at,
        infections.known_at as onset_known_at,
        least(infections.onset_at, stays.exited_at) as event_at,
        least(infections.known_at, stays.exited_at) as scored_before,
        {{ as_of() }} as as_of
    from {{ ref('int_icu_stays') }} as stays
    left join {{ ref('icu_infections') }} as infections
        on stays.icu_stay_id = infections.icu_stay_id
),

steps as (
    select
        *,
        {{ series(0, 'floor((' ~ hours_between('entered_at', 'least(scored_before, as_of)')
            ~ ' - ' ~ first_hour ~ ') / ' ~ step ~ ')') }} as landmark_index
    from stays
),

landmarks as (
    select
        *,
        {{ first_hour }} + landmark_index * {{ step }} as landmark_hour,
        {{ add_hours('entered_at', first_hour ~ ' + landmark_index * ' ~ step) }} as landmark_at,
        {{ add_hours('entered_at', (first_hour + horizon) ~ ' + landmark_index * ' ~ step) }}
            as horizon_at,
        coalesce(onset_at <= landmark_at, false) as is_after_onset
    from steps
)

select
    patient_id,
    admission_id,
    icu_stay_id,
    landmark_index as _landmark_index,
    landmark_hour,
    landmark_at,
    case
        when not is_after_onset
            then {{ hours_between('entered_at', 'least(event_at, horizon_at, as_of)') }}
    end as exit_hour,
    case
        when is_after_onset then null
        -- An onset at the very moment of leaving is an infection.
        when onset_at <= horizon_at then 'infection'
        when exited_at <= horizon_at then exit_reason
        when horizon_at <= as_of then 'none'
        else 'censored'
    end as outcome,
    not is_after_onset and landmark_hour <= {{ setting('icu_last_landmark_hour') }}
        as outcome_in_cohort,
    {{ add_hours('horizon_at', setting('icu_label_delay_hours')) }} <= as_of as outcome_is_settled,
    onset_at as outcome_onset_at,
    onset_known_at as outcome_onset_known_at
from landmarks
where scored_before is null or landmark_at < scored_before
