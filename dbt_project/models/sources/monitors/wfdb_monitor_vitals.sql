-- One row per record and minute. A monitor archive often holds more patients than the extract.
{{ config(enabled=true if setting('monitor_path') else false) }}

select
    records.*,
    case when known.patient_id is null then 'monitor record of an unknown patient' end as _left_out
from {{ source('monitors', 'monitor_records') }} as records
left join {{ ref('known_patients') }} as known on records.patient_id = known.patient_id
