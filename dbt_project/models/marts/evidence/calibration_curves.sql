-- One row per task, model, split and tenth of predicted risk.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    risk_tenth,
    max(estimate) filter (where metric = 'mean_risk') as mean_risk,
    max(estimate) filter (where metric = 'event_rate') as event_rate,
    max(lower) filter (where metric = 'event_rate') as lower,
    max(upper) filter (where metric = 'event_rate') as upper,
    max(row_count) as row_count,
    max(event_count) as event_count,
    max(patient_count) as patient_count
from {{ ref('evidence_estimates') }}
where analysis = 'calibration'
group by task, model, model_version, is_champion, split, risk_tenth
