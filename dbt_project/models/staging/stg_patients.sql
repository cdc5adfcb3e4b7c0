-- One row per input row. A row is used where `set_aside` is null.
select
    patient_id,
    birth_date,
    case
        when lower(sex) in ('f', 'female', 'woman') then 'female'
        when lower(sex) in ('m', 'male', 'man') then 'male'
    end as sex,
    ethnicity,
    _file,
    case
        when lower(sex) not in ('f', 'female', 'woman', 'm', 'male', 'man')
            then 'sex is neither female nor male, and is left empty'
    end as remark,
    fault as set_aside
from {{ delivered_rows('patients') }}
