-- One row per task and stay.
select
    'cdi' as task,
    patient_id,
    admission_id,
    admission_id as stay_id,
    admitted_at as started_at,
    24 as scoring_step_hours,
    left_at as outcome_ended_at
from {{ ref('int_cdi_stays') }}
union all
select
    'icu' as task,
    patient_id,
    admission_id,
    icu_stay_id as stay_id,
    entered_at as started_at,
    {{ setting('icu_landmark_step_hours') }} as scoring_step_hours,
    exited_at as outcome_ended_at
from {{ ref('int_icu_stays') }}
