-- One row per vital sign, once the network is trained.
with pairs as (
    {% for sign in vital_signs() %}
        select
            '{{ sign }}' as concept,
            scores.cnn_score,
            landmarks.{{ sign }}_mean_24h as sign_mean
        from {{ ref('icu_salient_intervals') }} as scores
        inner join {{ ref('icu_landmarks') }} as landmarks
            on
                scores.icu_stay_id = landmarks.icu_stay_id
                and scores.landmark_at = landmarks.landmark_at
        where scores.has_signals
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    concept,
    count(sign_mean) as windows,
    case
        when min(cnn_score) < max(cnn_score) and min(sign_mean) < max(sign_mean)
            -- Spark's corr() fails on a constant column, even inside this case.
            then round(
                covar_pop(cnn_score, sign_mean)
                / nullif(stddev_pop(cnn_score) * stddev_pop(sign_mean), 0), 6
            )
    end as correlation
from pairs
where sign_mean is not null
group by concept
