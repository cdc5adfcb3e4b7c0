-- One row per task and model, trained or not.
{% for task in tasks() %}
    select
        task,
        model,
        model_version,
        is_trained,
        is_risk,
        is_champion,
        case when is_trained then 'trained' else 'not trained' end as status,
        reason
    from {{ ref(task ~ '_models') }}
    {% if not loop.last %}union all{% endif %}
{% endfor %}
