-- One row per admission and day: the patient's background and history, and their unit's cases.
select
    history.*,
    pressure.unit_cdi_cases,
    pressure.unit_cdi_case_days
from {{ ref('int_cdi_history') }} as history
left join {{ ref('int_colonisation_pressure') }} as pressure
    on history.admission_id = pressure.admission_id and history.scored_at = pressure.scored_at
