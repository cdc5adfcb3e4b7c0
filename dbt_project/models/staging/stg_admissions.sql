-- One row per input row. Discharge and death are hidden until they have happened.
select
    admission_id,
    patient_id,
    admitted_at,
    {{ once_past('discharged_at') }} as discharged_at,
    {{ once_past('coalesce(died_at, case when died then discharged_at end)') }} as died_at,
    admission_type,
    admission_location,
    insurance,
    _file,
    case
        when discharged_at < admitted_at then 'discharge before admission'
        when admitted_at > {{ as_of() }} then 'not yet known'
    end as set_aside
from {{ ref('src_admissions') }}
