{# A subquery: one row per monitor sample or charted reading, with a column for each concept. #}
{% macro signal_samples(concepts) -%}
    (
        select
            patient_id,
            known_at,
            {%- for concept in concepts %}
            {{ concept if concept in vital_signs() else 'null' }} as {{ adapter.quote(concept) }},
            {%- endfor %}
            true as is_monitor
        from {{ ref('stg_monitor_vitals') }}
        where set_aside is null
        union all
        select
            patient_id,
            known_at,
            {%- for concept in concepts %}
            case when concept = {{ literal(concept) }} then value end as {{ adapter.quote(concept) }},
            {%- endfor %}
            false as is_monitor
        from {{ ref('concept_values') }}
        where concept in ('{{ concepts | join("', '") }}')
    )
{%- endmacro %}
