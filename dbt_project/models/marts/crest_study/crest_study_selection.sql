-- One row per first-order model and value of K or gamma, one day ahead.
select
    model,
    parameter,
    value,
    avg(auc) as auc,
    count(case when is_chosen then 1 end) as folds_choosing
from {{ ref('crest_study_results') }}
where result = 'selection'
group by model, parameter, value
