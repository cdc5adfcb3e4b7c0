-- One row per patient with any history: for each flag, the moment from which it is true.
select
    {% for flag in note_features() %}
        min(case when feature = '{{ flag }}' then known_at end) as {{ flag }},
    {% endfor %}
    patient_id
from {{ ref('int_note_history') }}
group by patient_id
