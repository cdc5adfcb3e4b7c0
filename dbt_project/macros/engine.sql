{# SQL that differs between engines: DuckDB's is here, Spark's in spark/. Arguments are SQL expressions. #}

{# Text as a SQL string, whatever it holds. #}
{% macro literal(text) -%}
    {{ return(adapter.dispatch('literal', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__literal(text) -%}
    '{{ text | string | replace("'", "''") }}'
{%- endmacro %}


{# Whole microseconds since 1970. #}
{% macro microseconds(moment) -%}
    {{ return(adapter.dispatch('microseconds', 'wardcast')(moment)) }}
{%- endmacro %}

{% macro default__microseconds(moment) -%}
    epoch_us({{ moment }})
{%- endmacro %}


{# Time elapsed, with its fraction, rather than the number of hour boundaries crossed. #}
{% macro hours_between(earlier, later) -%}
    (({{ wardcast.microseconds(later) }} - {{ wardcast.microseconds(earlier) }}) / 3600000000)
{%- endmacro %}


{% macro add_hours(moment, hours) -%}
    {{ return(adapter.dispatch('add_hours', 'wardcast')(moment, hours)) }}
{%- endmacro %}

{% macro default__add_hours(moment, hours) -%}
    make_timestamp(epoch_us({{ moment }}) + cast(({{ hours }}) * cast(3600000000 as bigint) as bigint))
{%- endmacro %}


{# In a select list: one row per whole number, both ends included; none if last < first. #}
{% macro series(first, last) -%}
    {{ return(adapter.dispatch('series', 'wardcast')(first, last)) }}
{%- endmacro %}

{% macro default__series(first, last) -%}
    unnest(generate_series(cast({{ first }} as bigint), cast({{ last }} as bigint)))
{%- endmacro %}


{# Aggregate: the value, which must not be null, of the row that sorts last by a list of keys. #}
{% macro last_by(value, keys) -%}
    {{ return(adapter.dispatch('last_by', 'wardcast')(value, keys)) }}
{%- endmacro %}

{% macro default__last_by(value, keys) -%}
    arg_max({{ value }}, row({{ keys | join(', ') }}))
{%- endmacro %}


{# Before `over`: the last value in the window that is not null. #}
{% macro last_present(value) -%}
    {{ return(adapter.dispatch('last_present', 'wardcast')(value)) }}
{%- endmacro %}

{% macro default__last_present(value) -%}
    last_value({{ value }} ignore nulls)
{%- endmacro %}


{# The hospital's wall clock at the start of this run. #}
{% macro wall_clock() -%}
    {{ return(adapter.dispatch('wall_clock', 'wardcast')()) }}
{%- endmacro %}

{% macro default__wall_clock() -%}
    timezone({{ literal(setting('timezone')) }}, now())
{%- endmacro %}


{% macro hex_to_integer(digits) -%}
    {{ return(adapter.dispatch('hex_to_integer', 'wardcast')(digits)) }}
{%- endmacro %}

{% macro default__hex_to_integer(digits) -%}
    cast('0x' || {{ digits }} as bigint)
{%- endmacro %}


{# A 64-bit hash of a list of columns. Each engine has its own, so no result may depend on its value. #}
{% macro hash_of(columns) -%}
    {{ return(adapter.dispatch('hash_of', 'wardcast')(columns)) }}
{%- endmacro %}

{% macro default__hash_of(columns) -%}
    hash({{ columns | join(', ') }})
{%- endmacro %}


{# After a CTE's `as`: compute it 'once', or at 'each use'. Spark decides for itself. #}
{% macro computed(when) -%}
    {{ return(adapter.dispatch('computed', 'wardcast')(when)) }}
{%- endmacro %}

{% macro default__computed(when) -%}
    {{ {'once': 'materialized', 'each use': 'not materialized'}[when] }}
{%- endmacro %}


{# Aggregate: a hash of every column of a group's rows, whatever their order. #}
{% macro rows_hash(alias) -%}
    {{ return(adapter.dispatch('rows_hash', 'wardcast')(alias)) }}
{%- endmacro %}

{% macro default__rows_hash(alias) -%}
    hash(sum(hash(hash(*columns({{ alias }}.*)))))
{%- endmacro %}


{#
    A subquery: (ancestor_id, snomed_id) for each concept of the query `ancestors` (snomed_id), with
    itself and with every descendant by the query `links` (snomed_id, parent_id).
#}
{% macro lineage(ancestors, links) -%}
    {{ return(adapter.dispatch('lineage', 'wardcast')(ancestors, links)) }}
{%- endmacro %}

{% macro default__lineage(ancestors, links) -%}
    (
        with recursive links as ({{ links }}),

        known (ancestor_id, snomed_id) as (
            select snomed_id, snomed_id from ({{ ancestors }})
            union
            select known.ancestor_id, links.snomed_id
            from known
            inner join links on known.snomed_id = links.parent_id
        )

        select * from known
    )
{%- endmacro %}
