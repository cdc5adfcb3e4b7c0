-- One row per component of a drug order. Orders have dates and no times.
{{ config(enabled=setting('source') == 'mimic3') }}

select
    subject_id as patient_id,
    drug,
    route,
    startdate as started_at,
    {{ mimic_is_date('startdate') }} as started_at_is_date,
    enddate as stopped_at,
    {{ mimic_is_date('enddate') }} as stopped_at_is_date,
    _file,
    _unreadable,
    case when drug_type = 'BASE' then 'the fluid that carries a drug' end as _left_out
from {{ source('mimic3', 'prescriptions') }}
