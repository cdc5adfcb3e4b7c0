-- One row per input row. A stop is hidden until it has happened.
select
    patient_id,
    drug,
    route,
    started_at,
    started_at_is_date,
    {{ end_if_date('started_at') }} as known_at,
    {{ once_past(end_if_date('stopped_at')) }} as stopped_at,
    _file,
    {{ unusable_or_unknown(end_if_date('started_at')) }} as set_aside
from {{ event_rows('medications') }}
