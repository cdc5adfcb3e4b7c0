{# Both hooks hand over to wardcast.plugin, the only way from dbt's hooks into Python. #}

{% macro start_run() %}
    {%- do wardcast.call_plugin('start', []) -%}
{% endmacro %}


{% macro finish_run(results) %}
    {%- do wardcast.call_plugin('finish', results) -%}
{% endmacro %}


{% macro call_plugin(step, results) %}
    {%- if execute and flags.WHICH in ('run', 'build') -%}
        {%- set outcomes = {} -%}
        {%- for result in results -%}
            {%- do outcomes.update({result.node.unique_id: {
                'status': result.status.value, 'seconds': result.execution_time
            }}) -%}
        {%- endfor -%}
        {%- do adapter.store_relation('wardcast', none, [], '', step, {
            'run_id': invocation_id,
            'started_at': run_started_at.isoformat(),
            'settings': wardcast.all_settings(),
            'is_empty': flags.EMPTY or false,
            'is_full_refresh': flags.FULL_REFRESH or false,
            'models': graph.nodes.values() | selectattr('resource_type', 'equalto', 'model') | list,
            'sources': graph.sources.values() | list,
            'selected': selected_resources,
            'outcomes': outcomes,
        }) -%}
    {%- endif -%}
{% endmacro %}
