-- One row per patient with sepsis, which stands in for ICU-acquired infection.
{{ config(enabled=setting('source') == 'challenge2019') }}

select
    patient_id,
    onset_at
from {{ ref('challenge2019_stays') }}
where onset_at is not null
