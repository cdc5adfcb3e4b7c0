-- One row per patient. The record ends the admission; deaths are not recorded.
{{ config(enabled=setting('source') == 'challenge2019') }}

select
    patient_id as admission_id,
    patient_id,
    admitted_at,
    left_at as discharged_at
from {{ ref('challenge2019_stays') }}
