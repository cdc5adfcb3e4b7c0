-- One row per input row. A sign outside its plausible range is an artefact, and is null.
with limits as (
    select
        {% for sign in vital_signs() %}
            max(case when concept = '{{ sign }}' then minimum end) as {{ sign }}_minimum,
            max(case when concept = '{{ sign }}' then maximum end) as {{ sign }}_maximum
            {%- if not loop.last %},{% endif %}
        {% endfor %}
    from {{ source('dictionaries', 'concepts') }}
)

select
    patient_id,
    observed_at as known_at,
    {% for sign in vital_signs() %}
        case
            when {{ sign }} between {{ sign }}_minimum and {{ sign }}_maximum then {{ sign }}
        end as {{ sign }},
    {% endfor %}
    _file,
    case when observed_at > {{ as_of() }} then 'not yet known' end as set_aside
from {{ ref('src_monitor_vitals') }}
cross join limits
