-- One row: where this site's ICU label comes from. No label is not the same as no infections.
select
    case
        when bool_or(source_table = 'infection_onsets' and is_given) then 'adjudicated'
        when
            exists (
                select 1 from {{ ref('stg_medications') }} as orders
                where orders.set_aside is null
            )
            then 'derived'
        else 'none'
    end as label_source
from {{ source('loader', 'input_tables') }}
