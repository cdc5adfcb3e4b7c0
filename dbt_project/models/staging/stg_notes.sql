-- One row per input row.
with timed as (
    select
        *,
        greatest(
            {{ end_if_date('written_at') }},
            coalesce(
                {{ end_if_date('available_at') }},
                {{ add_hours('written_at', setting('note_delay_hours')) }}
            )
        ) as known_at
    from {{ ref('src_notes') }}
)

select
    note_id,
    patient_id,
    note_type,
    text,
    written_at,
    known_at,
    _file,
    case when known_at > {{ as_of() }} then 'not yet known' end as set_aside
from timed
