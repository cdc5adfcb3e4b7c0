{# On Spark a SQL model is a Parquet table, built whole in every run. #}
{% materialization refreshed, adapter='spark' %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set existing = load_cached_relation(this) -%}

    {#- A hook that only orders the models is a comment, which Spark refuses as a statement. -#}
    {%- for hook in pre_hooks if not hook.sql.startswith('--') -%}
        {{ run_hooks([hook]) }}
    {%- endfor -%}

    {%- do adapter.drop_relation(existing) if existing -%}
    {%- call statement('main') -%}
        create table {{ table }} using parquet as
        {{ compiled_code }}
    {%- endcall -%}

    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
