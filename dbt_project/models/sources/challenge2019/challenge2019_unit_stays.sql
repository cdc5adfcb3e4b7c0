-- One row per patient.
{{ config(enabled=setting('source') == 'challenge2019') }}

select
    patient_id as admission_id,
    unit,
    true as is_icu,
    entered_at,
    left_at
from {{ ref('challenge2019_stays') }}
