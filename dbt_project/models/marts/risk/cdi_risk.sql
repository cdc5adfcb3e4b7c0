-- One row per patient-day at risk and model.
select
    patient_id,
    admission_id,
    time_point as hospital_day,
    scored_at,
    model,
    model_version,
    risk,
    is_champion,
    split
from {{ judged_risks('cdi') }}
