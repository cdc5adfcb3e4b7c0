{# The calendar day on which a moment falls, the date of `first` being day 1. #}
{% macro day_number(first, moment) -%}
    cast({{ dbt.datediff('cast(' ~ first ~ ' as date)', 'cast(' ~ moment ~ ' as date)', 'day') }} + 1 as int)
{%- endmacro %}
