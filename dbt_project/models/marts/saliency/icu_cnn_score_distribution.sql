-- One row per landmark and outcome, and one per outcome over all landmarks.
select
    landmarks.landmark_hour,
    landmarks.outcome,
    count(*) as windows,
    {% for percent in [5, 25, 50, 75, 95] %}
        percentile_cont({{ percent / 100 }}) within group (order by scores.cnn_score)
            as score_p{{ percent }},
    {% endfor %}
    {{ exact_mean('scores.cnn_score') }} as mean_score
from {{ ref('icu_salient_intervals') }} as scores
inner join {{ ref('icu_landmarks') }} as landmarks
    on scores.icu_stay_id = landmarks.icu_stay_id and scores.landmark_at = landmarks.landmark_at
where scores.has_signals and landmarks.outcome_is_settled
group by grouping sets ((landmarks.landmark_hour, landmarks.outcome), (landmarks.outcome))
having count(distinct landmarks.patient_id) >= {{ setting('min_group_patients') }}
