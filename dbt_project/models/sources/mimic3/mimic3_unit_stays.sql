-- One row per transfer. Only ICUs have names; other wards have numbers.
{{ config(enabled=setting('source') == 'mimic3') }}

select
    hadm_id as admission_id,
    coalesce(curr_careunit, concat_ws(' ', 'Ward', curr_wardid)) as unit,
    icustay_id is not null as is_icu,
    intime as entered_at,
    outtime as left_at,
    _file,
    _unreadable,
    case when eventtype = 'discharge' then 'marks a discharge' end as _left_out
from {{ source('mimic3', 'transfers') }}
