{# Reports are written against `marts` and `features`, so schemas take no prefix. #}
{% macro schema_name(custom_schema_name) -%}
    {{ (custom_schema_name or target.schema) | trim }}
{%- endmacro %}
