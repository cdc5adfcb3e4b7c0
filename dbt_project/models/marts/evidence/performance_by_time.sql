-- One row per task, model, split, landmark hour or hospital day, and metric.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    time_point,
    metric,
    estimate,
    lower,
    upper,
    row_count,
    event_count,
    patient_count
from {{ ref('evidence_estimates') }}
where analysis = 'time'
