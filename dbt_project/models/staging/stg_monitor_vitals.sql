-- One row per input row. A sign outside its plausible range is an artefact, and is null.
with limits as (
    select
    {% for sign in vital_signs() %}
            max(case when concept = '{{ sign }}' then minimum end) as {{ sign }}_minimum,
            max(case when concept = '{{ sign }}' then maximum end) as {{ sign }}_maximum
            {% if not loop.last %},{% endif %}
    {% endfor %}
    from {{ source('dictionaries', 'concepts') }}
),

samples as (
    select
        monitored.*,
        {% for sign in vital_signs() %}
            case
                when {{ sign }} between {{ sign }}_minimum and {{ sign }}_maximum then {{ sign }}
            end as plausible_{{ sign }},
        {% endfor %}
        {{ end_if_date('observed_at') }} as known_at
    from {{ event_rows('monitor_vitals') }} as monitored
    cross join limits
)

select
    patient_id,
    known_at,
    {% for sign in vital_signs() %}
        plausible_{{ sign }} as {{ sign }},
    {% endfor %}
    _file,
    case
        {% for sign in vital_signs() %}
            when {{ sign }} is not null and plausible_{{ sign }} is null
                then 'an implausible sign is left empty'
        {% endfor %}
    end as remark,
    {{ unusable_or_unknown('known_at') }} as set_aside
from samples
