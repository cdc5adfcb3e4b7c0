-- One row per patient and time at which a part of the Glasgow coma score was charted. The sum is
-- known when its last part is. A part counts as first stored, since a correction comes later.
{{ config(enabled=is_mimic(), materialized='refreshed') }}

with parts as (
    select
        chart.*,
        row_number() over (
            partition by chart.patient_id, chart.charttime, items.concept
            order by chart.storetime, chart.valuenum
        ) as version
    from {{ ref('mimic_chart') }} as chart
    inner join {{ source('dictionaries', 'mimic_items') }} as items on chart.itemid = items.itemid
    where
        items.concept in ('gcs_eye', 'gcs_verbal', 'gcs_motor')
        and chart.valuenum is not null
        and chart._unreadable is null
        and not chart.is_error
)

select
    patient_id,
    charttime as observed_at,
    max(storetime) as available_at,
    sum(valuenum) as value,
    min(_file) as _file,
    case when count(*) < 3 then 'coma score without all three parts' end as _left_out
from parts
where version = 1
group by patient_id, charttime
