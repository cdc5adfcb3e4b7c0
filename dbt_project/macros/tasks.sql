{% macro tasks() %}
    {{ return(['icu', 'cdi']) }}
{% endmacro %}


{# A subquery: one row per scoring time and model of a task, with every risk beside what came of it. #}
{% macro judged_risks(task) -%}
    (
        select
            times.*,
            scores.model,
            scores.model_version,
            scores.is_champion,
            scores.risk,
            models.trained_as_of,
            case when scores.was_trained_on then 'cross_validation' else 'test' end as split
        from {{ ref(task ~ '_scores') }} as scores
        inner join {{ ref('scoring_times') }} as times
            on scores.stay_id = times.stay_id and scores.scored_at = times.scored_at
        inner join {{ ref(task ~ '_models') }} as models on scores.model = models.model
        where scores.is_risk and times.task = '{{ task }}'
    )
{%- endmacro %}
