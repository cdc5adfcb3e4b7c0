-- One row per charted value, of either release. Only MIMIC-III keeps retracted values.
{{ config(enabled=is_mimic()) }}

select
    subject_id as patient_id,
    itemid,
    charttime,
    storetime,
    value,
    valuenum,
    {% if setting('source') == 'mimic3' %}
        coalesce(error, false) as is_error,
    {% else %}
        false as is_error,
    {% endif %}
    _file,
    _unreadable
from {{ mimic('chartevents') }}
