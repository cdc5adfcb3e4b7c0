-- One row per task, stay and scoring time, with its outcome and who and where the patient was.
with times as (
    select
        'icu' as task,
        patient_id,
        admission_id,
        icu_stay_id as stay_id,
        landmark_hour as time_point,
        landmark_at as scored_at,
        outcome_in_cohort as in_cohort,
        outcome,
        outcome_is_settled,
        outcome_onset_at,
        outcome_onset_known_at,
        exit_hour as exit_time
    from {{ ref('int_icu_scoring_times') }}
    union all
    select
        'cdi' as task,
        patient_id,
        admission_id,
        admission_id as stay_id,
        hospital_day as time_point,
        scored_at,
        true as in_cohort,
        outcome,
        outcome_is_settled,
        outcome_onset_at,
        outcome_onset_known_at,
        outcome_exit_day as exit_time
    from {{ ref('cdi_days') }}
)

select
    times.*,
    admissions.age,
    admissions.sex,
    admissions.ethnicity,
    units.unit,
    units.bed
from times
inner join {{ ref('int_admissions') }} as admissions on times.admission_id = admissions.admission_id
left join {{ ref('int_unit_stays') }} as units
    on
        times.admission_id = units.admission_id
        and times.scored_at >= units.entered_at
        and times.scored_at < coalesce(units.left_at, cast('9999-01-01' as timestamp))
