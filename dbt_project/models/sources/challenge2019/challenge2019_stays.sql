-- One row per file. The files have no dates, so every stay starts at one arbitrary moment.
{{ config(enabled=setting('source') == 'challenge2019', materialized='refreshed') }}

with records as (
    select
        patient_id,
        cast('2000-01-01' as timestamp) as entered_at,
        max(iculos) as last_hour,
        min(case when sepsislabel = 1 then iculos end) as first_labelled_hour,
        floor(max(age)) as age,
        max(gender) as gender,
        max(unit1) as is_medical,
        max(unit2) as is_surgical,
        -- A few hospital admissions are recorded after ICU entry.
        least(max(hospadmtime), 0) as admitted_hour
    from {{ source('challenge2019', 'challenge_records') }}
    where iculos is not null
    group by patient_id
)

select
    patient_id,
    age,
    case gender when 0 then 'female' when 1 then 'male' end as sex,
    concat(
        case when patient_id like 'p0%' then 'A ' when patient_id like 'p1%' then 'B ' end,
        case when is_medical = 1 then 'MICU' when is_surgical = 1 then 'SICU' else 'ICU' end
    ) as unit,
    {{ add_hours('entered_at', 'admitted_hour') }} as admitted_at,
    entered_at,
    {{ add_hours('entered_at', 'last_hour') }} as left_at,
    -- The label turns on six hours before onset.
    case
        when first_labelled_hour is not null
            then {{ add_hours('entered_at', 'least(first_labelled_hour + 6, last_hour)') }}
    end as onset_at
from records
