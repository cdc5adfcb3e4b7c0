-- One row per model, learner and corner of its ROC curve, one day ahead.
select
    model,
    learner,
    false_positive_rate,
    true_positive_rate
from {{ ref('crest_study_results') }}
where result = 'roc'
