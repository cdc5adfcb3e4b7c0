-- One row per model, learner, lead time and alignment: its results on the study's test patients.
select
    model,
    learner,
    days_ahead,
    alignment,
    auc,
    precision,
    recall,
    f1
from {{ ref('crest_study_results') }}
where result = 'classifiers'
