{#
    A measurement as a decimal, for summing. Floating-point sums depend on the order of their
    terms, and so on the batch; these give a patient the same features in any company.
#}
{% macro exact(value) -%}
    cast({{ value }} as decimal(18, 6))
{%- endmacro %}
