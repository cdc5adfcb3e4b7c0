{# Spark's forms of the dispatched macros. Times are wall-clock times in a session set to UTC. #}

{# Spark reads backslashes in a string, and fills in ${name} anywhere in a statement. #}
{% macro spark__literal(text) -%}
    '{{ text | string | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') }}'
{%- endmacro %}


{% macro spark__microseconds(moment) -%}
    unix_micros(cast({{ moment }} as timestamp))
{%- endmacro %}


{# A cast to a whole number would truncate. #}
{% macro spark__add_hours(moment, hours) -%}
    timestamp_micros({{ wardcast.microseconds(moment) }} + cast(rint(({{ hours }}) * 3.6e9) as bigint))
{%- endmacro %}


{# A sequence counts down if its ends are that way round. #}
{% macro spark__series(first, last) -%}
    explode(case when {{ first }} <= {{ last }} then sequence(cast({{ first }} as bigint), cast({{ last }} as bigint)) end)
{%- endmacro %}


{% macro spark__last_by(value, keys) -%}
    max_by({{ value }}, struct({{ keys | join(', ') }}))
{%- endmacro %}


{% macro spark__last_present(value) -%}
    last_value({{ value }}) ignore nulls
{%- endmacro %}


{# A plain cast goes through the number's digits, which is slow and rounds some halves the other way. #}
{% macro spark__exact(value) -%}
    cast(cast(({{ value }}) * 1e6 + signum({{ value }}) * 5e-1 as bigint) * 0.000001 as decimal(18, 6))
{%- endmacro %}


{% macro spark__exact_mean(value) -%}
    try_divide(cast(sum({{ wardcast.exact(value) }}) as double), count({{ value }}))
{%- endmacro %}


{% macro spark__listed(value) -%}
    nullif(array_join(array_sort(collect_set({{ value }})), ', '), '')
{%- endmacro %}


{% macro spark__wall_clock() -%}
    {{ wardcast.to_wall_clock('current_timestamp()') }}
{%- endmacro %}


{% macro spark__hex_to_integer(digits) -%}
    cast(conv({{ digits }}, 16, 10) as bigint)
{%- endmacro %}


{# Spark's `hash` has 32 bits, and both of its hashes pass over a null, whichever column it is in. #}
{% macro spark__hash_of(columns) -%}
    xxhash64({% for column in columns %}{{ column }}, {{ column }} is null{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}


{% macro spark__rows_hash(alias) -%}
    xxhash64(sum(cast(xxhash64({{ alias }}.*) as decimal(20, 0))))
{%- endmacro %}


{% macro spark__computed(when) %}{% endmacro %}


{% macro spark__to_wall_clock(instant) -%}
    from_utc_timestamp({{ instant }}, {{ wardcast.literal(wardcast.setting('timezone')) }})
{%- endmacro %}


{% macro spark__text_to_wall_clock(text) -%}
    case
        when {{ text }} rlike ':.*[-+A-Z]'
            then {{ wardcast.to_wall_clock('try_cast(' ~ text ~ ' as timestamp)') }}
        else try_cast({{ text }} as timestamp)
    end
{%- endmacro %}


{% macro spark__file_order(name) -%}
    regexp_replace(regexp_replace({{ name }}, r'(\d+)', '{{ '0' * 20 }}$1'), r'0*(\d{20})', '$1')
{%- endmacro %}


{% macro spark__sha256_hex(text) -%}
    sha2({{ text }}, 256)
{%- endmacro %}


{# Spark 4.0 has no recursive query, so each generation is fetched in turn and the result written out. #}
{% macro spark__lineage(ancestors, links) -%}
    {%- set known = {} -%}
    {%- if execute -%}
        {%- do wardcast.add_generations(known, 'select snomed_id as ancestor_id, snomed_id from (' ~ ancestors ~ ')', links) -%}
    {%- endif -%}
    {{ wardcast.concept_pairs(known) }}
{%- endmacro %}


{% macro add_generations(known, query, links) %}
    {%- set found = {} -%}
    {%- for ancestor, concept in run_query(query) if (ancestor, concept) not in known -%}
        {%- do found.update({(ancestor, concept): true}) -%}
    {%- endfor -%}
    {%- do known.update(found) -%}
    {%- if found -%}
        {%- set children -%}
            select distinct pairs.ancestor_id, links.snomed_id
            from {{ wardcast.concept_pairs(found) }}
            inner join ({{ links }}) as links on pairs.snomed_id = links.parent_id
        {%- endset -%}
        {%- do wardcast.add_generations(known, children, links) -%}
    {%- endif -%}
{% endmacro %}


{% macro concept_pairs(pairs) -%}
    values {% for pair in pairs -%}
        ({{ wardcast.literal(pair[0]) }}, {{ wardcast.literal(pair[1]) }}){{ ', ' if not loop.last }}
    {%- endfor %} as pairs (ancestor_id, snomed_id)
{%- endmacro %}
