{#
    A measurement as a decimal, for summing. Floating-point sums depend on the order of their
    terms, and so on the batch; these give a patient the same features in any company.
#}
{% macro exact(value) -%}
    {{ return(adapter.dispatch('exact', 'wardcast')(value)) }}
{%- endmacro %}

{% macro default__exact(value) -%}
    cast({{ value }} as decimal(18, 6))
{%- endmacro %}


{# Aggregate: the mean of such decimals, as a double. Spark's own would round it to ten places. #}
{% macro exact_mean(value) -%}
    {{ return(adapter.dispatch('exact_mean', 'wardcast')(value)) }}
{%- endmacro %}

{% macro default__exact_mean(value) -%}
    avg({{ wardcast.exact(value) }})
{%- endmacro %}
