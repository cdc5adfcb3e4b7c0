-- One row per input row. Leaving is hidden until it has happened.
select
    admissions.patient_id,
    stays.admission_id,
    stays.unit,
    stays.bed,
    stays.is_icu,
    stays.entered_at,
    {{ once_past('stays.left_at') }} as left_at,
    stays._file,
    case
        when admissions.admission_id is null then 'unknown admission'
        when stays.entered_at > {{ as_of() }} then 'not yet known'
    end as set_aside
from {{ ref('src_unit_stays') }} as stays
left join {{ ref('stg_admissions') }} as admissions
    on stays.admission_id = admissions.admission_id and admissions.set_aside is null
