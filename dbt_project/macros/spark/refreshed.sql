{# On Spark a model is a Parquet table, built whole in every run. #}
{% materialization refreshed, adapter='spark', supported_languages=['sql', 'python'] %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set existing = load_cached_relation(this) -%}

    {#- A hook that only orders the models is a comment, which Spark refuses as a statement. -#}
    {%- for hook in pre_hooks if not hook.sql.startswith('--') -%}
        {{ run_hooks([hook]) }}
    {%- endfor -%}

    {%- do adapter.drop_relation(existing) if existing -%}
    {#- The adapter writes what a Python model returns. -#}
    {%- call statement('main', language=model.language) -%}
        {%- if model.language == 'sql' %}create table {{ table }} using parquet as{% endif %}
{{ compiled_code }}
    {%- endcall -%}

    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
