-- One row per patient, born so as to have the recorded age at admission.
{{ config(enabled=setting('source') == 'challenge2019') }}

select
    patient_id,
    make_date(cast(year(admitted_at) - age as integer), 1, 1) as birth_date,
    sex
from {{ ref('challenge2019_stays') }}
