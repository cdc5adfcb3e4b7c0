{# The moment up to which the data is complete. #}
{% macro as_of() -%}
    (select as_of from {{ ref('data_clock') }})
{%- endmacro %}


{# When an input time can be relied on: a date without a time, at the end of that day. #}
{% macro end_if_date(column) -%}
    case when {{ column }}_is_date then {{ add_hours(column, 24) }} else {{ column }} end
{%- endmacro %}


{# The end of something, hidden until it has happened. #}
{% macro once_past(moment) -%}
    case when {{ moment }} <= {{ as_of() }} then {{ moment }} end
{%- endmacro %}
