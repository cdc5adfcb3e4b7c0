-- One row per discharge summary or radiology report.
{{ config(enabled=setting('source') == 'mimic4') }}

select
    notes.note_id,
    notes.subject_id as patient_id,
    notes.charttime as written_at,
    {{ mimic_summary_available_at('notes.charttime', 'notes.storetime', 'admissions.dischtime') }}
        as available_at,
    'Discharge summary' as note_type,
    notes.text,
    notes._file,
    notes._unreadable
from {{ source('mimic4', 'discharge') }} as notes
left join {{ source('mimic4', 'admissions') }} as admissions on notes.hadm_id = admissions.hadm_id
union all
select
    note_id,
    subject_id as patient_id,
    charttime as written_at,
    storetime as available_at,
    'Radiology' as note_type,
    text,
    _file,
    _unreadable
from {{ source('mimic4', 'radiology') }}
