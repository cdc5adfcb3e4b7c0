-- One row per transfer.
{{ config(enabled=setting('source') == 'mimic4') }}

select
    transfers.hadm_id as admission_id,
    transfers.careunit as unit,
    -- MIMIC also counts its neurological step-down beds as intensive care.
    transfers.careunit like '%Intensive Care%'
    or transfers.careunit like '%ICU)'
    or transfers.careunit like '%(CCU)'
    or exists (
        select 1
        from {{ source('mimic4', 'icustays') }} as stays
        where
            stays.hadm_id = transfers.hadm_id
            and stays.intime <= transfers.intime
            and stays.outtime > transfers.intime
            and transfers.careunit like 'Neuro %'
    ) as is_icu,
    transfers.intime as entered_at,
    transfers.outtime as left_at,
    transfers._file,
    transfers._unreadable,
    case
        when transfers.eventtype = 'discharge' then 'marks a discharge'
        -- It is no inpatient unit, and most of its visits lead to no admission.
        when transfers.eventtype = 'ED' then 'in the emergency department'
    end as _left_out
from {{ source('mimic4', 'transfers') }} as transfers
