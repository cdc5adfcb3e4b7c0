-- One row per patient.
{{ config(enabled=setting('source') == 'mimic3') }}

select
    patients.subject_id as patient_id,
    -- Those over 89 are made 300 at their first admission. They become 91, as in MIMIC-IV.
    case
        when year(patients.dob) < 1950 then cast(patients.dob + interval 209 year as date)
        else patients.dob
    end as birth_date,
    patients.gender as sex,
    ethnicities.ethnicity,
    patients._file,
    patients._unreadable
from {{ source('mimic3', 'patients') }} as patients
left join {{ mimic_ethnicities('ethnicity') }} as ethnicities
    on patients.subject_id = ethnicities.subject_id
