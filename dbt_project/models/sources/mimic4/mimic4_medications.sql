-- One row per component of a drug order.
{{ config(enabled=setting('source') == 'mimic4') }}

select
    subject_id as patient_id,
    drug,
    route,
    starttime as started_at,
    stoptime as stopped_at,
    _file,
    _unreadable,
    case when drug_type = 'BASE' then 'the fluid that carries a drug' end as _left_out
from {{ source('mimic4', 'prescriptions') }}
