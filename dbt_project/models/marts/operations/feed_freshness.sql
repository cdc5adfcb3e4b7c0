-- One row per input table that has rows.
with tables as (
    select
        source_table,
        cast(sum(row_count) as bigint) as row_count,
        max(case when latest_at <= {{ as_of() }} then latest_at end) as latest_at
    from {{ ref('patient_inputs') }}
    group by source_table
)

select
    *,
    {{ hours_between('latest_at', as_of()) }} as hours_behind
from tables
