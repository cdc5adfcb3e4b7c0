{#
    A table that does only the work that the plan (wardcast.refresh.plan) asks of it:

    keep     nothing has changed since it was built.
    update   its own code is run on the patients whose fingerprint changed, and replaces their rows.
    track    it is built whole, and records the fingerprints that it was built from.
    build    it is built whole.

    Rows and fingerprints change in one transaction, so a killed run leaves them in step.
#}
{% materialization refreshed, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set existing = load_cached_relation(this) -%}
    {%- set built_from = 'refresh.' ~ adapter.quote('built_' ~ model.name) -%}
    {%- set planned = run_query(
        'select action, also_reads from refresh.plan where model = ' ~ wardcast.literal(model.unique_id)
    ).rows -%}
    {%- set action = planned[0][0] if planned else 'build' -%}
    {%- if not (existing and existing.is_table) -%}
        {%- set action = {'keep': 'build', 'update': 'track'}.get(action, action) -%}
    {%- endif -%}

    {%- if action == 'keep' -%}
        {%- call noop_statement('main', 'unchanged') -%}{%- endcall -%}
        {{ return({'relations': [table]}) }}
    {%- endif -%}

    {%- if action in ('update', 'track') -%}
        {%- do run_query(
            'create or replace temp table fingerprints as ' ~ wardcast.fingerprints(fromjson(planned[0][1]))
        ) -%}
    {%- endif -%}
    {%- if action == 'update' -%}
        {%- do run_query(
            'create or replace temp table changed_patients as ' ~ wardcast.changed_patients(built_from)
        ) -%}
    {%- endif -%}

    {#- A Python model writes outside dbt's transaction, and sees none of its temporary tables. -#}
    {%- set draft = make_intermediate_relation(table) -%}
    {%- set due = 'refresh.' ~ adapter.quote('due_' ~ model.name) -%}
    {%- if model.language == 'python' -%}
        {%- do run_query('drop table if exists ' ~ draft ~ '; drop table if exists ' ~ due) -%}
        {%- if action == 'update' -%}
            {%- do run_query('create table ' ~ due ~ ' as from temp.changed_patients') -%}
        {%- endif -%}
    {%- endif -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {%- if model.language == 'python' -%}
        {%- call statement('main', language='python') -%}
            {{- create_table_as(false, draft, compiled_code, 'python') }}
        {%- endcall -%}
        {%- call statement('swap') -%}
            {%- if action == 'update' %}
                {{ wardcast.replace_changed_rows(table, 'from ' ~ draft) }};
                drop table {{ draft }};
                drop table {{ due }}
            {%- else %}
                {% if existing %}drop {{ existing.type }} {{ existing }};{% endif %}
                alter table {{ draft }} rename to {{ adapter.quote(table.identifier) }}
            {%- endif -%}
        {%- endcall -%}
    {%- else -%}
        {%- call statement('main') -%}
            {%- if action == 'update' %}
                {{ wardcast.run_on_changed_patients(table, compiled_code) }}
            {%- else %}
                {% if existing %}drop {{ existing.type }} {{ existing }};{% endif %}
                create table {{ table }} as (
                    {{ compiled_code }}
                )
            {%- endif -%}
        {%- endcall -%}
    {%- endif -%}

    {%- if action in ('update', 'track') -%}
        {%- call statement('record') -%}
            create or replace table {{ built_from }} as from temp.fingerprints
        {%- endcall -%}
    {%- endif -%}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}
