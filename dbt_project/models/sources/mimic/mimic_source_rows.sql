-- One row per file and fate of its rows, with the label of each item that no dictionary lists.
{{ config(enabled=is_mimic()) }}

with items as (
    select * from {{ mimic('d_items') }}
    union all
    select * from {{ mimic('d_labitems') }}
),

labels as (
    select
        cast(itemid as string) as item,
        min(label) as label
    from items
    group by itemid
)

select
    fates.source_table,
    fates.file,
    fates.reason,
    coalesce(fates.item || ' ' || labels.label, fates.item) as item,
    labels.item is not null as is_catalogued,
    fates.row_count
from {{ source('loader', 'source_rows') }} as fates
left join labels on fates.item = labels.item
