-- One row per input row. Collection is known at once; the result, and `known_at`, only once it
-- is released, and both are null until then.
with timed as (
    select
        *,
        {{ end_if_date('collected_at') }} as collection_known_at,
        greatest(
            {{ end_if_date('collected_at') }},
            coalesce(
                {{ end_if_date('available_at') }},
                {{ add_hours(
                    end_if_date('collected_at'),
                    "case when test like 'cdiff%' then " ~ setting('cdi_test_delay_hours')
                    ~ " else " ~ setting('microbiology_delay_hours') ~ " end"
                ) }}
            )
        ) as released_at
    from {{ ref('src_microbiology') }}
)

select
    patient_id,
    specimen_id,
    specimen,
    test,
    collected_at,
    collected_at_is_date,
    collection_known_at,
    case when result is not null then {{ once_past('released_at') }} end as known_at,
    case when released_at <= {{ as_of() }} then result end as result,
    case when released_at <= {{ as_of() }} then organism end as organism,
    _file,
    case when collection_known_at > {{ as_of() }} then 'not yet known' end as set_aside
from timed
