-- One row per model and scoring time that the super-dataset leaves out.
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
    case when outcome is null then 'after onset' else 'after last landmark' end as reason
from {{ judged_risks('icu') }}
where not in_cohort
