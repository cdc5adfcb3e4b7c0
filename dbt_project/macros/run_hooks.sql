{# Both hooks hand over to wardcast.plugin, the only way from dbt's hooks into Python. #}

{% macro start_run() %}
    {%- if execute and flags.WHICH in ('run', 'build', 'retry') -%}
        {%- do wardcast.call_plugin('start', {'sources': graph.sources.values() | list}) -%}
    {%- endif -%}
{% endmacro %}


{% macro finish_run(results) %}
    {%- if execute and flags.WHICH in ('run', 'build', 'retry') -%}
        {%- set outcomes = {} -%}
        {%- for result in results -%}
            {%- do outcomes.update({result.node.unique_id: {
                'status': result.status.value, 'seconds': result.execution_time
            }}) -%}
        {%- endfor -%}
        {%- do wardcast.call_plugin('finish', {
            'models': graph.nodes.values() | selectattr('resource_type', 'equalto', 'model') | list,
            'outcomes': outcomes,
        }) -%}
    {%- endif -%}
{% endmacro %}


{% macro call_plugin(step, details) %}
    {%- do details.update({
        'settings': wardcast.all_settings(),
        'is_empty': flags.EMPTY or false,
        'is_full_refresh': flags.FULL_REFRESH or false,
    }) -%}
    {%- do adapter.store_relation('wardcast', none, [], '', step, details) -%}
{% endmacro %}
