{# How the `refreshed` materialization finds the patients who changed, and replaces their rows. #}

{#
    A query: each patient's fingerprint for one model. `also_reads` are its ancestors that cross
    patients. A patient's own rows in them count, or all rows of one that has no patient_id.
#}
{% macro fingerprints(also_reads) -%}
    select
        patient_id,
        hash(
            fingerprint
            {%- for relation in also_reads %},
            (
                select sum(hash(other)) from {{ relation }} as other
                {% if wardcast.has_patients(relation) %}where other.patient_id = own.patient_id{% endif %}
            )
            {%- endfor %}
        ) as fingerprint
    from refresh.patient_fingerprints as own
{%- endmacro %}


{% macro changed_patients(built_from) -%}
    select patient_id
    from temp.fingerprints as today
    full join {{ built_from }} as built using (patient_id)
    where today.fingerprint is distinct from built.fingerprint
{%- endmacro %}


{# The model's SQL is unchanged, but each parent with a patient_id shows only the changed patients. #}
{% macro run_on_changed_patients(table, sql) %}
    {%- set narrowed = namespace(sql=sql) -%}
    {% for parent_id in model.depends_on.nodes if parent_id in graph.nodes -%}
        {%- set parent = graph.nodes[parent_id] -%}
        {%- if parent.relation_name and parent.relation_name in sql
            and wardcast.has_patients(parent.relation_name) -%}
            {%- set changed_rows = 'temp.main.' ~ adapter.quote(parent.alias) -%}
            {%- set narrowed.sql = narrowed.sql | replace(parent.relation_name, changed_rows) -%}
    create or replace temp table {{ changed_rows }} as
    from {{ parent.relation_name }} where {{ wardcast.is_changed() }}
            {#- Replaced rows lie at a table's end, so finding the first spares reading the rest. #}
            {% if parent.config.materialized == 'refreshed' -%}
        and rowid >= (select min(rowid) from {{ parent.relation_name }} where {{ wardcast.is_changed() }})
            {%- endif %};
        {% endif -%}
    {%- endfor %}
    {{ wardcast.replace_changed_rows(table, narrowed.sql) }}
{% endmacro %}


{% macro replace_changed_rows(table, new_rows) -%}
    delete from {{ table }} where {{ wardcast.is_changed() }};
    insert into {{ table }} by name (
        from (
            {{ new_rows }}
        )
        where {{ wardcast.is_changed() }}
    )
{%- endmacro %}


{% macro is_changed() -%}
    coalesce(patient_id, '') in (from temp.changed_patients)
{%- endmacro %}


{% macro has_patients(relation) -%}
    {{ return('patient_id' in run_query('from ' ~ relation ~ ' limit 0').column_names) }}
{%- endmacro %}
