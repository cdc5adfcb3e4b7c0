{# For a row of a staging table, the word in it that no dictionary has, or null. #}
{% macro unmapped_name(table) -%}
    case
    {%- if table == 'observations' %}
        when set_aside = 'unmapped concept' then concept
        when set_aside = 'unmapped unit' then concat(given_unit, ' for ', concept)
    {%- elif table == 'microbiology' %}
        when set_aside = 'unmapped test' then test
    {%- elif table == 'devices' %}
        when set_aside = 'unmapped device' then device
    {%- endif %}
        when false then cast(null as string)
    end
{%- endmacro %}
