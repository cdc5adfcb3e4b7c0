-- One row per admission and midnight at which it is at risk, with what followed.
with days as (
    select
        *,
        {{ series(2, 'last_scored_day') }} as hospital_day,
        {{ as_of() }} as as_of
    from {{ ref('int_cdi_stays') }}
),

timed as (
    select
        *,
        {{ start_of_day('hospital_day') }} as scored_at,
        {{ start_of_day('hospital_day + ' ~ setting('cdi_horizon_days')) }} as horizon_at
    from days
)

select
    patient_id,
    admission_id,
    hospital_day,
    scored_at,
    case
        when onset_at <= horizon_at then 'cdi'
        when positive_at <= horizon_at then 'censored'
        when left_at <= horizon_at and died_at <= left_at then 'death'
        when left_at <= horizon_at then 'discharge'
        when horizon_at <= as_of then 'none'
        else 'censored'
    end as outcome,
    1 + {{ hours_between('first_midnight', 'least(positive_at, left_at, horizon_at, as_of)') }} / 24
        as outcome_exit_day,
    {{ add_hours('horizon_at', setting('cdi_label_delay_hours')) }} <= as_of as outcome_is_settled,
    onset_at as outcome_onset_at,
    onset_known_at as outcome_onset_known_at
from timed
where positive_at is null or scored_at < positive_at
