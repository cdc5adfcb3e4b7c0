{# The dictionary's concepts, for models that have a column for each. #}
{% macro concept_names() %}
    {%- if not execute -%}
        {{ return([]) }}
    {%- endif -%}
    {%- set found = run_query('select concept from dictionaries.concepts order by concept') -%}
    {%- set names = found.columns[0].values() | list -%}
    {%- for name in names if not modules.re.fullmatch('[a-z][a-z0-9]*(_[a-z0-9]+)*', name) -%}
        {{ exceptions.raise_compiler_error(
            'The concept "' ~ name ~ '" in dictionaries/concepts.csv becomes a column name. '
            ~ 'Write it in lower-case letters and digits, with single underscores between words.'
        ) }}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}


{# The signs that bedside monitors record. #}
{% macro vital_signs() %}
    {{ return([
        'heart_rate', 'mean_arterial_pressure', 'pulse_pressure', 'spo2', 'respiratory_rate'
    ]) }}
{% endmacro %}
