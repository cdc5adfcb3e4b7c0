-- One row per input row.
with timed as (
    select
        *,
        greatest({{ end_if_date('onset_at') }}, {{ end_if_date('available_at') }}) as known_at
    from {{ event_rows('infection_onsets') }}
)

select
    patient_id,
    onset_at,
    onset_at_is_date,
    known_at,
    _file,
    {{ unusable_or_unknown('known_at') }} as set_aside
from timed
