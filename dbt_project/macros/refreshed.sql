{#
    A table that does only the work that the plan (wardcast.refresh.plan) asks of it:

    keep     nothing has changed since it was built.
    update   its own SQL is run on the patients whose fingerprint changed, and replaces their rows.
    track    it is built whole, and records the fingerprints that it was built from.
    build    it is built whole.

    Rows and fingerprints change in one transaction, so a killed run leaves them in step.
#}
{% materialization refreshed, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {%- set table = this.incorporate(type='table') -%}
    {%- set existing = load_cached_relation(this) -%}
    {%- set built_from = 'refresh.' ~ adapter.quote('built_' ~ model.name) -%}
    {%- set planned = run_query(
        'select action from refresh.plan where model = ' ~ wardcast.literal(model.unique_id)
    ).columns[0].values() -%}
    {%- set action = planned[0] if planned else 'build' -%}
    {%- if not (existing and existing.is_table) -%}
        {%- set action = {'keep': 'build', 'update': 'track'}.get(action, action) -%}
    {%- endif -%}

    {%- if action == 'keep' -%}
        {%- call noop_statement('main', 'unchanged') -%}{%- endcall -%}
        {{ return({'relations': [table]}) }}
    {%- endif -%}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {%- if action == 'update' -%}
        {%- call statement('main') -%}
            {{ wardcast.update_changed_patients(table, built_from, compiled_code) }}
        {%- endcall -%}
    {%- elif model.language == 'sql' -%}
        {%- call statement('main') -%}
            {% if existing %}drop {{ existing.type }} {{ existing }};{% endif %}
            create table {{ table }} as (
                {{ compiled_code }}
            )
        {%- endcall -%}
    {%- else -%}
        {#- A Python model writes outside dbt's transaction, and may read its previous table. -#}
        {%- set draft = make_intermediate_relation(table) -%}
        {%- do run_query('drop table if exists ' ~ draft) -%}
        {%- call statement('main', language='python') -%}
            {{- create_table_as(false, draft, compiled_code, 'python') }}
        {%- endcall -%}
        {%- call statement('swap') -%}
            {% if existing %}drop {{ existing.type }} {{ existing }};{% endif %}
            alter table {{ draft }} rename to {{ adapter.quote(table.identifier) }}
        {%- endcall -%}
    {%- endif -%}

    {%- if action in ('update', 'track') -%}
        {%- call statement('record') -%}
            create or replace table {{ built_from }} as from {{ wardcast.fingerprints() }}
        {%- endcall -%}
    {%- endif -%}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table]}) }}
{% endmaterialization %}


{# The model's SQL is unchanged, but each parent with a patient_id shows only the changed patients. #}
{% macro update_changed_patients(table, built_from, sql) %}
    {%- set is_changed = "coalesce(patient_id, '') in (from temp.changed_patients)" -%}
    {%- set narrowed = namespace(sql=sql) -%}
    create or replace temp table changed_patients as
    select patient_id
    from {{ wardcast.fingerprints() }} as today
    full join {{ built_from }} as built using (patient_id)
    where today.fingerprint is distinct from built.fingerprint;

    {% for parent_id in model.depends_on.nodes if parent_id in graph.nodes -%}
        {%- set parent = graph.nodes[parent_id] -%}
        {%- if parent.relation_name and parent.relation_name in sql
            and 'patient_id' in run_query('from ' ~ parent.relation_name ~ ' limit 0').column_names -%}
            {%- set changed_rows = 'temp.main.' ~ adapter.quote(parent.alias) -%}
            {%- set narrowed.sql = narrowed.sql | replace(parent.relation_name, changed_rows) -%}
    create or replace temp table {{ changed_rows }} as from {{ parent.relation_name }} where {{ is_changed }};
        {% endif -%}
    {%- endfor %}

    delete from {{ table }} where {{ is_changed }};
    insert into {{ table }} by name (
        {{ narrowed.sql }}
    )
{% endmacro %}


{# `same_for_all` names a table without patients whose every change changes each patient's rows. #}
{% macro fingerprints() -%}
    {%- set shared = model.config.meta.get('same_for_all') -%}
    (
        select
            patient_id,
            hash(fingerprint{% if shared %}, (select sum(hash(s)) from {{ shared }} as s){% endif %}) as fingerprint
        from refresh.patient_fingerprints
    )
{%- endmacro %}
