{# The dictionary's concepts of the kind `vital`, which are read often enough to summarise. #}
{% macro vital_concepts() %}
    {%- if not execute -%}
        {{ return([]) }}
    {%- endif -%}
    {%- set found = run_query("select concept from dictionaries.concepts where kind = 'vital'") -%}
    {{ return(concept_names() | select('in', found.columns[0].values()) | list) }}
{% endmacro %}


{# One point for each condition that holds. A missing measurement scores none. #}
{% macro points(conditions) -%}
    ({% for condition in conditions -%}
        case when {{ condition }} then 1 else 0 end{{ ' + ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}


{# The vital signs' part of NEWS2 (Royal College of Physicians, 2017), on its first SpO2 scale. #}
{% macro early_warning_points(pulse, breaths, temperature, systolic, spo2, fio2) -%}
    {{ points([
        pulse ~ ' > 90', pulse ~ ' > 110', pulse ~ ' > 130', pulse ~ ' <= 50',
        breaths ~ ' > 24', breaths ~ ' < 12',
        temperature ~ ' > 38', temperature ~ ' > 39', temperature ~ ' <= 36',
        systolic ~ ' <= 110', systolic ~ ' <= 100', systolic ~ ' <= 90',
        spo2 ~ ' < 96', spo2 ~ ' < 94', spo2 ~ ' < 92',
    ]) }}
    + 2 * {{ points([
        pulse ~ ' <= 40', breaths ~ ' > 20', breaths ~ ' <= 8', temperature ~ ' <= 35',
        fio2 ~ ' > 21',
    ]) }}
    + 3 * {{ points([systolic ~ ' >= 220']) }}
{%- endmacro %}
