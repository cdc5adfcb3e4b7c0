-- One row per champion score and leading reason.
with reasons as (
    {% for task in tasks() %}
        {% for rank in [1, 2, 3] %}
            select
                '{{ task }}' as task,
                patient_id,
                stay_id,
                scored_at,
                {{ rank }} as reason_rank,
                reason_{{ rank }} as feature,
                reason_{{ rank }}_value as feature_value
            from {{ ref(task ~ '_scores') }}
            where reason_{{ rank }} is not null
            {% if not loop.last %}union all{% endif %}
        {% endfor %}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    *,
    feature as reason
from reasons
