{% macro tasks() %}
    {{ return(['icu', 'cdi']) }}
{% endmacro %}
