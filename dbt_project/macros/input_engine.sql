{# The SQL of the input checks that differs between engines. #}

{% macro to_wall_clock(instant) -%}
    {{ return(adapter.dispatch('to_wall_clock', 'wardcast')(instant)) }}
{%- endmacro %}

{% macro default__to_wall_clock(instant) -%}
    timezone({{ literal(setting('timezone')) }}, {{ instant }})
{%- endmacro %}


{# A plain cast would turn a time with an offset into UTC. #}
{% macro text_to_wall_clock(text) -%}
    {{ return(adapter.dispatch('text_to_wall_clock', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__text_to_wall_clock(text) -%}
    case
        when regexp_matches({{ text }}, ':.*[-+A-Z]')
            then {{ to_wall_clock('try_cast(' ~ text ~ ' as timestamptz)') }}
        else try_cast({{ text }} as timestamp)
    end
{%- endmacro %}


{# Text that sorts file names with their numbers by size: day9 before day10. #}
{% macro file_order(name) -%}
    {{ return(adapter.dispatch('file_order', 'wardcast')(name)) }}
{%- endmacro %}

{% macro default__file_order(name) -%}
    regexp_replace(
        regexp_replace({{ name }}, '(\d+)', '{{ '0' * 20 }}\1', 'g'), '0*(\d{20})', '\1', 'g'
    )
{%- endmacro %}


{% macro sha256_hex(text) -%}
    {{ return(adapter.dispatch('sha256_hex', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__sha256_hex(text) -%}
    sha256({{ text }})
{%- endmacro %}
