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
    from {{ event_rows('notes') }}
)

select
    note_id,
    patient_id,
    note_type,
    case when unusable is null then text end as text,
    written_at,
    known_at,
    _file,
    {{ unusable_or_unknown('known_at') }} as set_aside
from timed
