-- One row per ICU stay and scoring time, once the network is trained.
select
    stays.patient_id,
    stays.admission_id,
    stays.icu_stay_id,
    scores.scored_at as landmark_at,
    scores.model_version,
    scores.has_signals,
    scores.risk as cnn_score,
    {{ add_hours('stays.entered_at', 'scores.salient_start_hour') }} as salient_start_at,
    {{ add_hours('stays.entered_at', 'scores.salient_end_hour') }} as salient_end_at,
    scores.salient_class,
    {{ salient_conditions('scores.salient_class') }} as salient_conditions
from {{ ref('icu_scores') }} as scores
inner join {{ ref('int_icu_stays') }} as stays on scores.stay_id = stays.icu_stay_id
where scores.model = 'cnn'
