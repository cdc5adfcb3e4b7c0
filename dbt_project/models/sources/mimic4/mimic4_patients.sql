-- One row per patient, who has the anchor age throughout the anchor year.
{{ config(enabled=setting('source') == 'mimic4') }}

select
    patients.subject_id as patient_id,
    make_date(patients.anchor_year - patients.anchor_age, 1, 1) as birth_date,
    patients.gender as sex,
    ethnicities.ethnicity,
    patients._file,
    patients._unreadable
from {{ source('mimic4', 'patients') }} as patients
left join {{ mimic_ethnicities('race') }} as ethnicities
    on patients.subject_id = ethnicities.subject_id
