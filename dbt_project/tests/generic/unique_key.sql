{# The listed columns together identify a row. Only the nullable ones may be empty, as in a total. #}
{% test unique_key(model, columns, nullable=[]) %}
select {{ (columns + nullable) | join(', ') }}
from {{ model }}
group by {{ (columns + nullable) | join(', ') }}
having count(*) > 1{% for column in columns %} or {{ column }} is null{% endfor %}
{% endtest %}
