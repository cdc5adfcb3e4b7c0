{# A setting's value: the site's, else its source's default, else the package's. #}
{% macro setting(name) %}
    {%- set defaults = var('default_settings') -%}
    {%- set for_source = var('source_settings').get(var('source', defaults['source']), {}) -%}
    {%- if name not in defaults -%}
        {{ exceptions.raise_compiler_error('wardcast has no setting called ' ~ name) }}
    {%- endif -%}
    {{ return(var(name, for_source.get(name, defaults[name]))) }}
{% endmacro %}


{# Every setting, with dates as text so that the result can be written as JSON. #}
{% macro all_settings() %}
    {%- set values = {} -%}
    {%- for name in var('default_settings') -%}
        {%- set value = wardcast.setting(name) -%}
        {%- do values.update({name: value | string if value.year is defined else value}) -%}
    {%- endfor -%}
    {{ return(values) }}
{% endmacro %}
