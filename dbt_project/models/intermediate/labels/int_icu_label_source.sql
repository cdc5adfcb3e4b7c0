-- One row: where this site's ICU label comes from. No label is not the same as no infections.
select
    case
        when exists (select 1 from {{ ref('stg_infection_onsets') }}) then 'adjudicated'
        when exists (select 1 from {{ ref('stg_medications') }}) then 'derived'
        else 'none'
    end as label_source
