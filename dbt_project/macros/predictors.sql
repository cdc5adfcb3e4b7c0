{# A feature table's columns, without its keys, its bookkeeping and what needs hindsight. #}
{% macro predictor_columns(relation) %}
    {%- set others = 'patient_id|admission_id|icu_stay_id|landmark_hour|landmark_at|hospital_day'
        ~ '|scored_at|concept|exit_hour|outcome|outcome_.*|_.*' -%}
    {%- set names = [] -%}
    {%- for column in adapter.get_columns_in_relation(relation) if execute -%}
        {%- if not modules.re.fullmatch(others, column.name) -%}
            {%- do names.append(adapter.quote(column.name)) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}


{# A table of how many values each predictor has, by concept if the relation is long. #}
{% macro predictor_counts(relation, is_long) %}
    {%- set names = predictor_columns(relation) -%}
    (
        select
            {{ 'concept,' if is_long }}
            {%- for name in names %}
                count({{ name }}) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ relation }}
        {%- if is_long %}
        group by concept
        {#- A row with no concept lists the columns even of an empty table. #}
        union all
        select null{{ ', 0' * names | length }}
        {%- endif %}
    ) unpivot (present for column_name in ({{ names | join(', ') }}))
{% endmacro %}
