-- One row per admission in progress at as_of, with each task's current risk or why it has none.
{% set tasks = ['icu', 'cdi'] %}

with inpatients as (
    select
        admissions.*,
        admissions.events_until as as_of,
        units.unit,
        units.bed,
        units.is_icu,
        icu.icu_stay_id,
        icu.entered_at as icu_entered_at,
        {{ day_number('admissions.admitted_at', 'admissions.events_until') }} as hospital_day
    from {{ ref('int_admissions') }} as admissions
    left join {{ ref('int_unit_stays') }} as units
        on admissions.admission_id = units.admission_id and units.left_at is null
    left join {{ ref('int_icu_stays') }} as icu
        on admissions.admission_id = icu.admission_id and icu.exited_at is null
    -- An admission that nobody closed is over once the patient is admitted again.
    where admissions.ended_at is null and admissions.events_until = {{ as_of() }}
),

isolated as (
    select distinct inpatients.admission_id
    from inpatients
    inner join {{ ref('stg_devices') }} as devices on inpatients.patient_id = devices.patient_id
    where
        devices.set_aside is null
        and devices.device = 'isolation'
        and devices.stopped_at is null
        and (
            inpatients.previous_ended_at is null
            or devices.started_at > inpatients.previous_ended_at
        )
),

-- Each patient's stay under each task, with any reason why the task does not score it now.
stays as (
    select
        'icu' as task,
        inpatients.admission_id,
        inpatients.icu_stay_id as stay_id,
        {{ add_hours('inpatients.as_of', -setting('icu_landmark_step_hours')) }} as current_after,
        case
            when
                inpatients.is_icu and inpatients.age < {{ setting('adult_age') }}
                then 'under age'
            when inpatients.icu_stay_id is null then 'not in ICU'
            when infections.known_at <= inpatients.as_of then 'infected'
            when
                {{ hours_between('inpatients.icu_entered_at', 'inpatients.as_of') }}
                < {{ setting('icu_first_landmark_hour') }}
                then 'too early'
        end as exemption
    from inpatients
    left join {{ ref('icu_infections') }} as infections
        on inpatients.icu_stay_id = infections.icu_stay_id
    union all
    select
        'cdi' as task,
        admission_id,
        admission_id as stay_id,
        {{ add_hours('as_of', -24) }} as current_after,
        case
            when admission_id in (select events.admission_id from {{ ref('cdi_events') }} as events)
                then 'positive'
            when hospital_day = 1 then 'too early'
        end as exemption
    from inpatients
),

champions as (
    select
        task,
        max(threshold) filter (where is_in_force) as threshold,
        max(withheld_reason) as alerts_withheld_reason
    from {{ ref('alert_thresholds') }}
    group by task
),

scores as (
    select
        stays.task,
        stays.stay_id,
        given.model,
        given.scored_at,
        given.risk,
        given.scored_at > stays.current_after as is_current,
        given.risk - lag(given.risk) over (
            partition by stays.task, stays.stay_id order by given.scored_at
        ) as risk_change
    from stays
    inner join {{ ref('judged_scores') }} as given
        on stays.task = given.task and stays.stay_id = given.stay_id
    where given.is_champion and stays.exemption is null
),

explained as (
    select
        scores.task,
        scores.stay_id,
        scores.model,
        scores.scored_at,
        scores.risk,
        scores.risk_change,
        nullif(
            concat_ws(
                '; ',
                max(reasons.reason) filter (where reasons.reason_rank = 1),
                max(reasons.reason) filter (where reasons.reason_rank = 2),
                max(reasons.reason) filter (where reasons.reason_rank = 3)
            ),
            ''
        ) as reasons
    from scores
    left join {{ ref('risk_reasons') }} as reasons
        on
            scores.task = reasons.task
            and scores.stay_id = reasons.stay_id
            and scores.scored_at = reasons.scored_at
    where scores.is_current
    group by
        scores.task, scores.stay_id, scores.model, scores.scored_at, scores.risk, scores.risk_change
),

last_alerts as (
    select
        task,
        stay_id,
        {{ last_by('alert_id', ['scored_at']) }} as alert_id,
        max(scored_at) as alerted_at,
        max(silent_until) as silent_until
    from {{ ref('alerts') }}
    group by task, stay_id
),

states as (
    select
        stays.task,
        stays.admission_id,
        case
            when stays.exemption is not null then stays.exemption
            when champions.task is null then 'no model'
            when explained.risk is null then 'not scored'
            else 'scored'
        end as status,
        explained.model,
        explained.scored_at,
        explained.risk,
        explained.risk_change,
        explained.reasons,
        champions.threshold,
        champions.alerts_withheld_reason,
        case
            when explained.risk is null then null
            when champions.threshold is null then 'no threshold'
            when last_alerts.alerted_at = explained.scored_at then 'new'
            when explained.risk >= champions.threshold then 'continuing'
            when last_alerts.silent_until > {{ as_of() }} then 'recent'
            else 'none'
        end as alert_state,
        last_alerts.alert_id,
        last_alerts.alerted_at
    from stays
    left join champions on stays.task = champions.task
    left join explained on stays.task = explained.task and stays.stay_id = explained.stay_id
    left join last_alerts
        on explained.task = last_alerts.task and explained.stay_id = last_alerts.stay_id
)

select
    inpatients.as_of,
    inpatients.unit,
    inpatients.bed,
    inpatients.is_icu,
    inpatients.patient_id,
    inpatients.admission_id,
    inpatients.icu_stay_id,
    inpatients.admitted_at,
    inpatients.hospital_day,
    inpatients.age,
    inpatients.sex,
    isolated.admission_id is not null as in_isolation,
    {% for task in tasks %}
        {% for column in ['status', 'model', 'scored_at', 'risk', 'risk_change', 'reasons',
            'threshold', 'alerts_withheld_reason', 'alert_state', 'alert_id', 'alerted_at'] %}
            {{ task }}.{{ column }} as {{ task }}_{{ column }},
        {% endfor %}
    {% endfor %}
    coalesce(
        icu.alert_state in ('new', 'continuing', 'recent')
        or cdi.alert_state in ('new', 'continuing', 'recent'),
        false
    ) as has_alert
from inpatients
left join isolated on inpatients.admission_id = isolated.admission_id
{% for task in tasks %}
    inner join states as {{ task }}
        on inpatients.admission_id = {{ task }}.admission_id and {{ task }}.task = '{{ task }}'
{% endfor %}
order by inpatients.unit, inpatients.bed, inpatients.admission_id
