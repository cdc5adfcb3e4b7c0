-- One row per patient whom either the patients or the admissions table names.
select patient_id
from {{ ref('src_patients') }}
where patient_id is not null
union distinct
select patient_id
from {{ ref('src_admissions') }}
where patient_id is not null
