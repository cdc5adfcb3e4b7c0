-- One row per period with a device or in isolation. MetaVision records most as periods. The rest,
-- and all of CareVue's, are charted again and again: a period runs from the first entry until one
-- that says otherwise, or until the last has run out. No step looks ahead.
{{ config(enabled=is_mimic(), materialized='refreshed') }}

{% set procedures = 'procedureevents_mv' if setting('source') == 'mimic3' else 'procedureevents' %}

with codes as (
    select * from {{ source('dictionaries', 'mimic_devices') }}
),

items as (
    select distinct
        itemid,
        device
    from codes
),

entries as (
    select
        chart.patient_id,
        chart.itemid,
        items.device,
        greatest(chart.charttime, chart.storetime) as known_at,
        -- Null where the entry does not show the device.
        max(codes.carry_hours) as carry_hours,
        min(chart._file) as _file
    from {{ ref('mimic_chart') }} as chart
    inner join items on chart.itemid = items.itemid
    left join codes
        on
            chart.itemid = codes.itemid
            and items.device = codes.device
            and lower(chart.value) = lower(coalesce(codes.value, chart.value))
    where chart._unreadable is null and not chart.is_error
    group by all
),

lasting as (
    select
        *,
        least(
            {{ add_hours('known_at', 'carry_hours') }},
            lead(known_at) over (partition by patient_id, itemid, device order by known_at)
        ) as until_at
    from entries
),

shown as (
    select
        *,
        lag(until_at) over (partition by patient_id, itemid, device order by known_at)
            as previous_until_at
    from lasting
    where carry_hours is not null
),

numbered as (
    select
        *,
        sum(case when previous_until_at = known_at then 0 else 1 end)
            over (partition by patient_id, itemid, device order by known_at) as period_number
    from shown
)

select
    patient_id,
    device,
    min(known_at) as started_at,
    max(until_at) as stopped_at,
    min(_file) as _file,
    cast(null as string) as _unreadable,
    cast(null as string) as _left_out
from numbered
group by patient_id, itemid, device, period_number
union all
select
    periods.subject_id as patient_id,
    items.device,
    periods.starttime as started_at,
    periods.endtime as stopped_at,
    periods._file,
    periods._unreadable,
    case when periods.statusdescription = 'Rewritten' then 'rewritten' end as _left_out
from {{ mimic(procedures) }} as periods
left join items on periods.itemid = items.itemid
