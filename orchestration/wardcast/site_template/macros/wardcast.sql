{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ require_wardcast() }}{{ wardcast.schema_name(custom_schema_name) }}
{%- endmacro %}


{# Without this, a broken link to the package would leave dbt nothing to do, and succeed. #}
{% macro require_wardcast() -%}
    {%- if wardcast is not defined -%}
        {{ exceptions.raise_compiler_error(
            'This site has lost its link to the wardcast package. Run `wardcast relink` in it.'
        ) }}
    {%- endif -%}
{%- endmacro %}
