-- One row per task, scoring time and model: every risk beside what came of it.
{{ config(materialized='view') }}

{% for task in tasks() %}
    select * from {{ judged_risks(task) }}
    {% if not loop.last %}union all{% endif %}
{% endfor %}
