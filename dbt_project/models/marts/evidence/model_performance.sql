-- One row per task, model, split and metric.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    metric,
    estimate,
    lower,
    upper,
    row_count,
    event_count,
    patient_count
from {{ ref('evidence_estimates') }}
where analysis = 'overall'
