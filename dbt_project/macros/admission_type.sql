{# Whether a hospital's own word for the type of admission means planned; null if it gives none. #}
{% macro admission_is_planned(admission_type) -%}
    (
        lower({{ admission_type }}) like 'elective%'
        or lower({{ admission_type }}) like 'planned%'
        or lower({{ admission_type }}) like 'scheduled%'
        or lower({{ admission_type }}) like '%same day%'
    )
{%- endmacro %}
