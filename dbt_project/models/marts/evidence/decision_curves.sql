-- One row per task, model, split and threshold.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    threshold,
    max(estimate) filter (where metric = 'net_benefit') as net_benefit,
    max(lower) filter (where metric = 'net_benefit') as lower,
    max(upper) filter (where metric = 'net_benefit') as upper,
    max(estimate) filter (where metric = 'net_benefit_of_all') as net_benefit_of_all
from {{ ref('evidence_estimates') }}
where analysis = 'decision'
group by task, model, model_version, is_champion, split, threshold
