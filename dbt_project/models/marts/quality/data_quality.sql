-- One row per input table and finding. Apart from notes, a table's rows add up to its input.
-- Only the commonest names that many patients share are listed; the rest are counted together.
{% set listed_names = 500 %}

with listed as (
    select
        *,
        case
            when may_be_published and row_number() over (
                partition by source_table, finding, may_be_published
                order by row_count desc, unmapped_name asc
            ) <= {{ listed_names }} then left(unmapped_name, 80)
        end as listed_name
    from {{ ref('int_findings') }}
)

select
    source_table,
    concat_ws(': ', finding, listed_name) as finding,
    cast(sum(row_count) as bigint) as row_count,
    status,
    listed_name as unmapped_name,
    cure
from listed
group by all
order by source_table asc, row_count desc, finding asc
