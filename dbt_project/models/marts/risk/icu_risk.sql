-- One row per row of the landmark super-dataset and model.
select
    patient_id,
    admission_id,
    stay_id as icu_stay_id,
    time_point as landmark_hour,
    scored_at as landmark_at,
    model,
    model_version,
    risk,
    is_champion,
    split
from {{ judged_risks('icu') }}
where in_cohort
