{# A condition that no row may make false. #}
{% test every_row(model, condition) %}
select 1 as failure
from {{ model }}
where not ({{ condition }})
{% endtest %}
