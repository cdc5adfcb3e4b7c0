{# The checks that every input table shares, driven by models/sources/contract/_contract.yml. #}

{# What is wrong with a row taken by itself, or null. #}
{% macro row_fault(table) -%}
    case
        when _unreadable is not null then _unreadable
    {%- for column in contract_columns(table) %}
        {%- set name, meta = column.name, column.config.meta %}
        {%- if meta.get('required') %}
        when {{ name }} is null then 'empty {{ name }}'
        {%- endif %}
        {%- if meta.get('ends') %}
        when {{ name }} < {{ meta.ends }}
            and (not {{ name }}_is_date or {{ name }} < date_trunc('day', {{ meta.ends }}))
            then '{{ name }} before {{ meta.ends }}'
        {#- A stop may stand for "until further notice", and a death may come years after discharge. #}
        {%- if not meta.get('planned') %}
        when {{ hours_between(meta.ends, name) }} > {{ setting('max_stay_days') * 24 }}
            {%- if name == 'died_at' %} and discharged_at is null{% endif %}
            then '{{ name }} too long after {{ meta.ends }}'
        {%- endif %}
        {%- elif column.data_type == 'timestamp' %}
        when {{ name }} > {{ future_after() }} then '{{ name }} in the future'
        {%- endif %}
        {%- if meta.get('words') is mapping %}
        when {{ name }} not in ('{{ meta.words | join("', '") }}') then 'unmapped {{ name }}'
        {%- endif %}
    {%- endfor %}
    {%- if table == 'notes' %}
        when length(text) > {{ setting('max_note_characters') }} then 'text too long'
    {%- endif %}
    end
{%- endmacro %}


{# Later times cannot be records. Shifted dates may lie in any century. #}
{% macro future_after() -%}
    {{ "cast('9000-01-01' as timestamp)" if setting('shifted_dates') else wall_clock() }}
{%- endmacro %}


{#
    A subquery: an input table's rows, each with `fault`, which is null for the one delivery
    of a record that counts. Only rows whose key's hash occurs twice are sorted.
#}
{% macro delivered_rows(table) -%}
    {%- set rows = ref('src_' ~ table) -%}
    {%- set meta = graph.sources['source.wardcast.contract.' ~ table].config.meta if execute else {} -%}
    {%- set names = contract_columns(table) | map(attribute='name') | list -%}
    {%- set columns, key = names | join(', '), meta.get('key', names) | join(', ') -%}
    {%- set row_hash, key_hash = hash_of(names), hash_of(meta.get('key', names)) -%}
    (
        with repeated as (
            select {{ key_hash }} as key_hash
            from {{ rows }}
            group by {{ key_hash }}
            having count(*) > 1
        )

        select *, _fault as fault
        from {{ rows }}
        anti join repeated on key_hash = {{ key_hash }}
        union all
        select
            *,
            case
                when _fault is not null then _fault
                when row_number() over (
                    partition by _fault, {{ columns }}
                    order by {{ file_order('_file') }} desc
                    {%- for column in contract_columns(table) if column.data_type == 'timestamp' -%}
                        , {{ column.name }}_is_date desc
                    {%- endfor %}
                ) > 1 then 'duplicate row'
                when rank() over (
                    partition by _fault, {{ key }} order by {{ file_order('_file') }} desc
                ) > 1 then 'replaced by a later row'
                {%- if meta.get('one_row_per_key') %}
                when min({{ row_hash }}) over (partition by _fault, {{ key }}, _file)
                    < max({{ row_hash }}) over (partition by _fault, {{ key }}, _file)
                    then 'conflicting rows for one {{ key }}'
                {%- endif %}
            end as fault
        from {{ rows }}
        semi join repeated on key_hash = {{ key_hash }}
    )
{%- endmacro %}


{# A subquery: the same for a table of events, whose `unusable` also requires a known patient. #}
{% macro event_rows(table) -%}
    (
        select
            events.*,
            coalesce(
                events.fault, case when known.patient_id is null then 'unknown patient_id' end
            ) as unusable
        from {{ delivered_rows(table) }} as events
        left join {{ ref('known_patients') }} as known on events.patient_id = known.patient_id
    )
{%- endmacro %}


{# The reason to set an event aside, unless a table has reasons of its own. #}
{% macro unusable_or_unknown(known_at) -%}
    coalesce(unusable, case when {{ known_at }} > {{ as_of() }} then 'not yet known' end)
{%- endmacro %}


{# `Central line` and `central-line` are both central_line. #}
{% macro as_word(text) -%}
    replace(replace(lower(trim({{ text }})), ' ', '_'), '-', '_')
{%- endmacro %}


{# The columns of a table that hold the time at which something happened. #}
{% macro recorded_times(table) %}
    {%- set names = [] -%}
    {%- for column in contract_columns(table) if column.data_type == 'timestamp' -%}
        {%- do names.append(column.name) if not column.config.meta.get('planned') -%}
    {%- endfor -%}
    {{ return(names) }}
{% endmacro %}


{# Aggregate: the latest of those times that is past. #}
{% macro last_recorded(table) -%}
    greatest(
        {%- for name in recorded_times(table) %}
        max(case when {{ name }} <= {{ future_after() }} then {{ name }} end),
        {%- endfor %}
        null
    )
{%- endmacro %}


{# Aggregate: the earliest of them that is not. #}
{% macro first_in_future(table) -%}
    least(
        {%- for name in recorded_times(table) %}
        min(case when {{ name }} > {{ future_after() }} then {{ name }} end),
        {%- endfor %}
        null
    )
{%- endmacro %}


{% macro stop_on_bad_input(gate) %}
    {%- if execute -%}
        {%- set messages = run_query('select message from ' ~ gate ~ ' order by source_table') -%}
        {%- if messages.rows | length > 0 -%}
            {{ exceptions.raise_database_error(
                messages.columns[0].values() | join('\n')
                ~ '\nstaging.rows_set_aside in warehouse.duckdb lists the rows. Nothing was published.'
            ) }}
        {%- endif -%}
    {%- endif -%}
{% endmacro %}
