{#
    Text and lists, which differ between engines. A pattern is plain text in RE2's syntax, and a
    replacement names its groups as \1. Other arguments are SQL expressions.
#}

{# In lower case, without accents. #}
{% macro bare(text) -%}
    {{ return(adapter.dispatch('bare', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__bare(text) -%}
    lower(strip_accents({{ text }}))
{%- endmacro %}


{% macro replace_matches(text, pattern, replacement) -%}
    {{ return(adapter.dispatch('replace_matches', 'wardcast')(text, pattern, replacement)) }}
{%- endmacro %}

{% macro default__replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ wardcast.literal(pattern) }}, {{ wardcast.literal(replacement) }}, 'g')
{%- endmacro %}


{% macro split_at_matches(text, pattern) -%}
    {{ return(adapter.dispatch('split_at_matches', 'wardcast')(text, pattern)) }}
{%- endmacro %}

{% macro default__split_at_matches(text, pattern) -%}
    regexp_split_to_array({{ text }}, {{ wardcast.literal(pattern) }})
{%- endmacro %}


{# The separator is a space or a line feed. #}
{% macro split_at(text, separator) -%}
    {{ return(adapter.dispatch('split_at', 'wardcast')(text, separator)) }}
{%- endmacro %}

{% macro default__split_at(text, separator) -%}
    string_split({{ text }}, {{ separator }})
{%- endmacro %}


{% macro joined(items, separator) -%}
    {{ return(adapter.dispatch('joined', 'wardcast')(items, separator)) }}
{%- endmacro %}

{% macro default__joined(items, separator) -%}
    array_to_string({{ items }}, {{ separator }})
{%- endmacro %}


{# The list of what an expression gives for each item, which it calls by `name`. #}
{% macro for_each(items, name, expression) -%}
    {{ return(adapter.dispatch('for_each', 'wardcast')(items, name, expression)) }}
{%- endmacro %}

{% macro default__for_each(items, name, expression) -%}
    list_transform({{ items }}, lambda {{ name }}: {{ expression }})
{%- endmacro %}
