-- One row per test and organism. In later years C. difficile tests are among the lab results.
{{ config(enabled=setting('source') == 'mimic4') }}

with lab_items as (
    select
        itemid,
        label as name
    from {{ source('mimic4', 'd_labitems') }}
)

select * from {{ ref('mimic_microbiology') }}
union all
select
    results.subject_id as patient_id,
    'lab-' || results.specimen_id as specimen_id,
    results.charttime as collected_at,
    results.charttime_is_date as collected_at_is_date,
    results.storetime as available_at,
    results.storetime_is_date as available_at_is_date,
    'stool' as specimen,
    kinds.test,
    coalesce(
        {{ mimic_verdict('results.value') }},
        {{ mimic_verdict('results.comments') }},
        case when results.flag = 'abnormal' then 'positive' end
    ) as result,
    null as organism,
    results._file,
    results._unreadable,
    null as _left_out
from {{ source('mimic4', 'labevents') }} as results
inner join lab_items on results.itemid = lab_items.itemid
inner join {{ mimic_test_kinds('lab_items') }} as kinds on lab_items.name = kinds.name
where kinds.test like 'cdiff%'
