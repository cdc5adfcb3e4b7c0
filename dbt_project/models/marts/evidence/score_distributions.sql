-- One row per task, model, split, outcome and period: how the risks are spread.
select
    task,
    model,
    model_version,
    is_champion,
    split,
    outcome,
    coalesce(cast(time_point as string), 'all') as period,
    cast(time_point as bigint) as time_point,
    count(*) as row_count,
    avg(risk) as mean_risk,
    percentile_cont(0.05) within group (order by risk) as risk_p05,
    percentile_cont(0.25) within group (order by risk) as risk_p25,
    percentile_cont(0.5) within group (order by risk) as risk_p50,
    percentile_cont(0.75) within group (order by risk) as risk_p75,
    percentile_cont(0.95) within group (order by risk) as risk_p95
from {{ ref('judged_scores') }}
where in_cohort and outcome_is_settled
group by task, model, model_version, is_champion, split, outcome, rollup (time_point)
having count(distinct patient_id) >= {{ setting('min_group_patients') }}
