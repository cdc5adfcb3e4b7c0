-- One row per input row, in the dictionary's unit. A row that is set aside keeps its own value.
with timed as (
    select
        *,
        greatest(
            {{ end_if_date('observed_at') }},
            coalesce(
                {{ end_if_date('available_at') }},
                case
                    when kind = 'vital' then observed_at
                    else {{ add_hours('observed_at', setting('lab_delay_hours')) }}
                end
            )
        ) as known_at
    from {{ measured_rows(event_rows('observations'), ref('src_observations')) }}
)

select
    patient_id,
    coalesce(measured_concept, concept) as concept,
    case when unmeasured is null then measured_value else value end as value,
    observed_at,
    known_at,
    _file,
    case when unmeasured is not null then unit end as given_unit,
    case
        -- What wardcast does not measure may hold anything, such as words for a value.
        when measured_concept is null and concept is not null then unmeasured
        when unusable is not null then unusable
        when unmeasured is not null then unmeasured
        when known_at > {{ as_of() }} then 'not yet known'
    end as set_aside
from timed
