-- One row per ICU stay and landmark: devices in place, and known colonisation.
{% set devices = {
    'ventilator': 'on_ventilator',
    'central_line': 'has_central_line',
    'urinary_catheter': 'has_urinary_catheter',
    'isolation': 'in_isolation',
} %}

with facts as (
    select
        patient_id,
        device as fact,
        started_at as happened_at,
        known_at,
        stopped_at
    from {{ ref('stg_devices') }}
    where set_aside is null
    union all
    select
        patient_id,
        'colonised' as fact,
        collected_at as happened_at,
        known_at,
        null as stopped_at
    from {{ ref('stg_microbiology') }}
    where set_aside is null and test = 'screen' and result = 'positive'
)

select
    times.patient_id,
    times.icu_stay_id,
    times._landmark_index,
    {% for device, flag in devices.items() %}
        count(*) filter (where facts.fact = '{{ device }}') > 0 as {{ flag }},
    {% endfor %}
    count(*) filter (where facts.fact = 'colonised') > 0 as is_colonised
from {{ ref('int_icu_scoring_times') }} as times
inner join {{ ref('int_admissions') }} as admissions on times.admission_id = admissions.admission_id
left join facts
    on
        times.patient_id = facts.patient_id
        and times.landmark_at >= facts.known_at
        -- A device that nobody closed does not follow the patient into the next admission.
        and coalesce(facts.happened_at > admissions.previous_ended_at, true)
        and times.landmark_at < coalesce(facts.stopped_at, cast('9999-01-01' as timestamp))
group by times.patient_id, times.icu_stay_id, times._landmark_index
