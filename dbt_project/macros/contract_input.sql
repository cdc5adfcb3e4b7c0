{#
    One table of the input contract with all of its columns, from the model that maps it
    (SOURCE_TABLE) if the `mapped_tables` setting lists it, and from its files otherwise.
#}
{% macro contract_input(table) %}
    {%- set mapping = setting('source') ~ '_' ~ table -%}
    {%- set origin = ref(mapping) if table in setting('mapped_tables') else source('contract', table) -%}
    {%- if execute -%}
        {%- set given = adapter.get_columns_in_relation(origin) | map(attribute='name') | map('lower') | list -%}
select
        {%- for name, column in graph.sources['source.wardcast.contract.' ~ table].columns.items() %}
            {%- if name not in given and column.config.meta.get('required') -%}
                {{ exceptions.raise_compiler_error('The model ' ~ mapping ~ ' must have a column ' ~ name ~ '.') }}
            {%- endif %}
    cast({{ name if name in given else 'null' }} as {{ column.data_type }}) as {{ name }},
            {%- if column.data_type == 'timestamp' %}
    {{ 'coalesce(' ~ name ~ '_is_date, false)' if name ~ '_is_date' in given else 'false' }} as {{ name }}_is_date,
            {%- endif %}
        {%- endfor %}
    {{ '_file' if '_file' in given else literal(mapping) }} as _file,
    {{ '_unreadable' if '_unreadable' in given else 'cast(null as string)' }} as _unreadable
from {{ origin }}
    {%- endif -%}
{% endmacro %}
