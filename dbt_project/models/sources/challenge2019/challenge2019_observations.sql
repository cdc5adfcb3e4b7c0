-- One row per filled measurement. A row of hour h is known h hours after ICU entry.
{{ config(enabled=setting('source') == 'challenge2019', materialized='refreshed') }}

with cells as (
    unpivot (
        select * exclude (age, gender, unit1, unit2, hospadmtime, sepsislabel, _file, _unreadable)
        from {{ source('challenge2019', 'challenge_records') }}
    )
    on columns(* exclude (patient_id, iculos))
    into name source_column value reading
)

select
    cells.patient_id,
    {{ add_hours('stays.entered_at', 'cells.iculos') }} as observed_at,
    {{ add_hours('stays.entered_at', 'cells.iculos') }} as available_at,
    -- One column holds both; total calcium is never as low as the ionised, in mmol/L, is high.
    case
        when codes.concept = 'calcium' and cells.reading < 3 then 'ionised_calcium'
        else codes.concept
    end as concept,
    cells.reading as value
from cells
inner join {{ ref('challenge2019_stays') }} as stays on cells.patient_id = stays.patient_id
inner join {{ source('dictionaries', 'challenge2019_columns') }} as codes
    on lower(cells.source_column) = codes.source_column
