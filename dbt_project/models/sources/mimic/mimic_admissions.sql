-- One row per admission. Diagnosis codes are given after discharge, so none is read.
{{ config(enabled=is_mimic()) }}

select
    hadm_id as admission_id,
    subject_id as patient_id,
    admittime as admitted_at,
    dischtime as discharged_at,
    hospital_expire_flag or deathtime is not null as died,
    deathtime as died_at,
    admission_type,
    admission_location,
    insurance,
    _file,
    _unreadable
from {{ mimic('admissions') }}
