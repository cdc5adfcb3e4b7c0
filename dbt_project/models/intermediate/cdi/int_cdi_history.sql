-- One row per admission and day: every static feature that depends on this patient alone.
with hospital_days as (
    select
        *,
        {{ series(2, 'last_scored_day') }} as hospital_day
    from {{ ref('int_cdi_stays') }}
),

days as (
    select
        patient_id,
        admission_id,
        {{ start_of_day('hospital_day') }} as scored_at,
        admitted_at,
        events_after
    from hospital_days
),

earlier_cdi as (
    select
        days.admission_id,
        days.scored_at,
        max(results.collected_at) as collected_at
    from days
    inner join {{ ref('int_cdi_results') }} as results
        on
            days.patient_id = results.patient_id
            and days.events_after >= results.collected_at
            and days.scored_at >= results.known_at
            and days.scored_at < coalesce(results.superseded_at, cast('9999-01-01' as timestamp))
    where results.is_positive
    group by days.admission_id, days.scored_at
),

timeline as (
    select
        patient_id,
        admission_id,
        scored_at,
        {{ calendar_day('scored_at') }} as calendar_day,
        0 as antibiotic_days
    from days
    union all
    select
        patient_id,
        null as admission_id,
        null as scored_at,
        calendar_day,
        1 as antibiotic_days
    from {{ ref('int_drug_days') }}
    where antibiotic
),

exposure as (
    select
        admission_id,
        scored_at,
        cast(
            sum(antibiotic_days) over (
                partition by patient_id
                order by calendar_day
                range {{ setting('cdi_antibiotic_history_days') - 1 }} preceding
            ) as bigint
        ) as recent_antibiotic_days
    from timeline
)

select
    background.*,
    days.scored_at,
    {{ hours_between('days.admitted_at', 'days.scored_at') }} / 24 as days_in_hospital,
    units.is_icu as in_icu,
    earlier_cdi.collected_at is not null as had_cdi,
    {{ hours_between('earlier_cdi.collected_at', 'days.scored_at') }} / 24 as days_since_cdi,
    {% for flag in note_features() %}
        coalesce(noted.{{ flag }} <= days.scored_at, false) as {{ flag }},
    {% endfor %}
    exposure.recent_antibiotic_days
from days
inner join {{ ref('int_cdi_background') }} as background
    on days.admission_id = background.admission_id
inner join exposure
    on days.admission_id = exposure.admission_id and days.scored_at = exposure.scored_at
left join {{ ref('int_note_flags') }} as noted on days.patient_id = noted.patient_id
left join earlier_cdi
    on days.admission_id = earlier_cdi.admission_id and days.scored_at = earlier_cdi.scored_at
left join {{ ref('int_unit_stays') }} as units
    on
        days.admission_id = units.admission_id
        and days.scored_at >= units.entered_at
        and days.scored_at < coalesce(units.left_at, cast('9999-01-01' as timestamp))
