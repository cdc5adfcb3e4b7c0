-- One row per input table that has too many bad rows to be trusted. Any row stops the run.
{{ config(post_hook="{{ wardcast.stop_on_bad_input(this) }}") }}

-- The share of a handful says little, unless they are all that a required table has.
{% set handful = 10 %}

with totals as (
    select
        *,
        sum(row_count) over (partition by source_table) as table_rows,
        sum(case when cure is not null then row_count end)
            over (partition by source_table) as bad_rows,
        row_number() over (
            partition by source_table
            order by cure is null asc, row_count desc, file asc, reason asc
        ) as place
    from {{ ref('input_findings') }}
)

select
    source_table,
    concat(
        bad_rows, ' of the ', table_rows, ' rows of ', source_table, ' are bad, more than ',
        'max_bad_row_share ({{ setting("max_bad_row_share") }}) allows. The commonest fault, in ',
        row_count, ' rows of ', file, ', is: ', reason, '. ', cure
    ) as message
from totals
where
    place = 1
    and bad_rows > table_rows * {{ setting('max_bad_row_share') }}
    and (
        bad_rows > {{ handful }}
        or (bad_rows = table_rows and source_table in ('patients', 'admissions', 'unit_stays'))
    )
