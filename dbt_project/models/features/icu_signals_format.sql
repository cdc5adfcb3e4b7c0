-- One row: the width of the bins in icu_signals. Signs are charted about hourly, so without
-- monitors narrower bins would be mostly empty.
{% set minutes = setting('cnn_bin_minutes') %}
{% if minutes is not integer or not 1 <= minutes <= 120 %}
    {% do exceptions.raise_compiler_error('Set cnn_bin_minutes to a whole number from 1 to 120.') %}
{% endif %}

select
    case
        when exists (
            select 1 from {{ ref('stg_monitor_vitals') }}
            where set_aside is null
        ) then {{ minutes }}
        else greatest(60, {{ minutes }})
    end as bin_minutes
