-- One row per file and item that no dictionary lists, counted while the file was read.
{{ config(enabled=is_mimic()) }}

with labels as (
    select * from {{ mimic('d_items') }}
    union all
    select * from {{ mimic('d_labitems') }}
),

named as (
    select
        cast(itemid as string) as name,
        min(label) as label
    from labels
    group by itemid
)

select
    dropped.source_table,
    dropped.file,
    concat_ws(' ', dropped.name, named.label) as item,
    dropped.row_count
from {{ source('loader', 'rows_filtered_out') }} as dropped
left join named on dropped.name = named.name
