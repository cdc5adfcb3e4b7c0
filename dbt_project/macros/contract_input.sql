{#
    A subquery: one table of the input contract with all of its columns, from the model that maps it
    (SOURCE_TABLE) if the `mapped_tables` setting lists it, and from its files otherwise.
    `_fault` says what is wrong with a row taken by itself. A mapping may give a reason not
    to use a sound row in `_left_out`, under which the row is counted.
#}
{% macro contract_input(table, origin=none) %}
    {%- set origin = origin or contract_origin(table) -%}
    {%- if execute -%}
        {%- set given = column_types(origin) -%}
        {%- set unreadable = ['_unreadable' if '_unreadable' in given else 'cast(null as string)'] -%}
        {%- do unreadable.insert(0, "'left out: ' || _left_out") if '_left_out' in given -%}
(
with typed as (
    select
        {%- for column in contract_columns(table) %}
            {%- set name, stored = column.name, given.get(column.name) -%}
            {%- if not stored and column.config.meta.get('required') -%}
                {{ exceptions.raise_compiler_error(
                    'The model ' ~ origin.identifier ~ ' lacks the required column ' ~ name
                    ~ '. Add it to its select list.'
                ) }}
            {%- endif -%}
            {%- set value = contract_value(column, stored) -%}
            {%- if stored in ('varchar', 'string') and column.data_type != 'string' -%}
                {%- do unreadable.append(
                    "case when trim(" ~ name ~ ") <> '' and " ~ value ~ " is null then '"
                    ~ name ~ " is not a " ~ column.data_type ~ "' end"
                ) -%}
            {%- endif %}
        {{ value }} as {{ name }},
            {%- if column.data_type == 'timestamp' %}
        {% if name ~ '_is_date' in given -%}
            coalesce({{ name }}_is_date, false)
        {%- elif stored in ('varchar', 'string') -%}
            coalesce({{ name }} not like '%:%', false)
        {%- else -%}
            {{ stored == 'date' }}
        {%- endif %} as {{ name }}_is_date,
            {%- endif %}
        {%- endfor %}
        {{ '_file' if '_file' in given else literal(origin.identifier) }} as _file,
        coalesce({{ unreadable | join(', ') }}) as _unreadable
    from {{ origin }}
)

select
    *,
    {{ row_fault(table) }} as _fault
from typed
{{ unless_forgotten(table) }}
)
    {%- endif -%}
{% endmacro %}


{% macro contract_origin(table) %}
    {%- if table in setting('mapped_tables') -%}
        {{ return(ref(setting('source') ~ '_' ~ table)) }}
    {%- endif -%}
    {{ return(source('contract', table)) }}
{% endmacro %}


{% macro contract_tables() %}
    {{ return([
        'patients', 'admissions', 'unit_stays', 'observations', 'monitor_vitals', 'medications',
        'microbiology', 'devices', 'notes', 'infection_onsets', 'infection_reviews',
    ]) }}
{% endmacro %}


{# dbt has no graph while it parses, and needs only a model's refs then. #}
{% macro contract_columns(table) %}
    {{ return(graph.sources['source.wardcast.contract.' ~ table].columns.values() | list if execute else []) }}
{% endmacro %}


{% macro column_types(relation) %}
    {%- set types = {} -%}
    {%- for column in adapter.get_columns_in_relation(relation) -%}
        {%- do types.update({column.name | lower: column.dtype | lower}) -%}
    {%- endfor -%}
    {{ return(types) }}
{% endmacro %}


{# A column in the contract's type and spelling. `stored` is its type where it comes from. #}
{% macro contract_value(column, stored) -%}
    {%- set words = column.config.meta.get('words') -%}
    {%- set word = as_word('cast(' ~ column.name ~ ' as string)') -%}
    {%- if not stored -%}
        cast(null as {{ column.data_type }})
    {%- elif words is mapping -%}
        case {{ word }}
            {%- for value, spellings in words.items() %}
            {%- for spelling in spellings %} when '{{ spelling }}' then '{{ value }}'{% endfor %}
            {%- endfor %} when '' then null else {{ word }} end
    {%- elif words -%}
        {{ word }}
    {%- elif stored == 'timestamp with time zone' -%}
        cast({{ to_wall_clock(column.name) }} as {{ column.data_type }})
    {%- elif stored in ('varchar', 'string') and column.data_type == 'timestamp' -%}
        {{ text_to_wall_clock(column.name) }}
    {%- else -%}
        try_cast({{ column.name }} as {{ column.data_type }})
    {%- endif -%}
{%- endmacro %}


{# The optional columns that a table's mapping leaves out. #}
{% macro unmapped_columns(table) %}
    {%- set origin = contract_origin(table) -%}
    {%- set given = column_types(origin) if execute else {} -%}
    {{ return(contract_columns(table) | map(attribute='name') | reject('in', given) | list) }}
{% endmacro %}


{# The loader keeps forgotten patients out of files, but a mapping may read from anywhere. #}
{% macro unless_forgotten(table) -%}
    {%- if table in setting('mapped_tables')
        and run_query('select 1 from registry.forgotten limit 1').rows | length > 0 %}
anti join registry.forgotten
    on digest = {{ sha256_hex("'admission:' || admission_id" if table == 'unit_stays' else 'patient_id') }}
    {%- endif -%}
{%- endmacro %}
