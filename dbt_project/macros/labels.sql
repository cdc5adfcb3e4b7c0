{# The calendar day on which a moment falls, the date of `first` being day 1. #}
{% macro day_number(first, moment) -%}
    cast({{ hours_between('cast(' ~ first ~ ' as date)', 'cast(' ~ moment ~ ' as date)') }} / 24 + 1 as int)
{%- endmacro %}


{# Aggregate: the distinct values in alphabetical order, as text for people to read. #}
{% macro listed(value) -%}
    {{ return(adapter.dispatch('listed', 'wardcast')(value)) }}
{%- endmacro %}

{% macro default__listed(value) -%}
    string_agg(distinct {{ value }}, ', ' order by {{ value }})
{%- endmacro %}


{# The end of something that may still be going on, for comparing with other times. #}
{% macro end_or_never(moment) -%}
    coalesce({{ moment }}, cast('9999-01-01' as timestamp))
{%- endmacro %}
