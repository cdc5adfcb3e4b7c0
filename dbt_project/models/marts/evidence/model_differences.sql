-- One row per task, ordered pair of models, split, period and metric.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    baseline_model,
    coalesce(cast(time_point as string), 'all') as period,
    time_point,
    metric,
    estimate,
    lower,
    upper,
    row_count,
    event_count,
    patient_count
from {{ ref('evidence_estimates') }}
where analysis = 'difference'
