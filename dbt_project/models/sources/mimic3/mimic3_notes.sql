-- One row per note. Summaries, ECG and echo reports have a date and no time.
{{ config(enabled=setting('source') == 'mimic3') }}

select
    notes.row_id as note_id,
    notes.subject_id as patient_id,
    coalesce(notes.charttime, notes.chartdate) as written_at,
    notes.charttime is null as written_at_is_date,
    case
        when notes.category = 'Discharge summary'
            then {{ mimic_summary_available_at(
                'notes.chartdate', 'notes.storetime', 'admissions.dischtime'
            ) }}
        else notes.storetime
    end as available_at,
    notes.category as note_type,
    notes.text,
    notes._file,
    notes._unreadable,
    case when notes.iserror then 'marked as an error' end as _left_out
from {{ source('mimic3', 'noteevents') }} as notes
left join {{ source('mimic3', 'admissions') }} as admissions on notes.hadm_id = admissions.hadm_id
