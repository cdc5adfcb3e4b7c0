-- One row per input row. A row is used where `set_aside` is null.
select
    patient_id,
    birth_date,
    case
        when lower(sex) in ('f', 'female') then 'female'
        when lower(sex) in ('m', 'male') then 'male'
    end as sex,
    ethnicity,
    _file,
    case when patient_id is null then 'empty patient_id' end as set_aside
from {{ ref('src_patients') }}
