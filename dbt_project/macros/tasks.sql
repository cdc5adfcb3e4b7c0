{% macro tasks() %}
    {{ return(['icu']) }}
{% endmacro %}
