{# A salient interval's clinical class in words. Each condition is one bit of the class. #}
{% macro salient_conditions(salient_class) -%}
    case
        when {{ salient_class }} = 0 then 'none'
        when {{ salient_class }} > 0 then concat_ws(
            ', '
            {%- for condition in ['tachycardia', 'hypotension', 'desaturation', 'hyperventilation'] %},
                case when ({{ salient_class }} & {{ 2 ** loop.index0 }}) > 0 then '{{ condition }}' end
            {%- endfor %}
        )
    end
{%- endmacro %}
