-- One row per stool specimen that is positive for C. difficile, classed in the style of NHSN.
with positives as (
    select
        results.patient_id,
        admissions.admission_id,
        results.specimen_id,
        results.collected_at,
        results.known_at,
        results.positive_test,
        case
            when admissions.admission_id is not null
                then greatest(1, {{ day_number('admissions.admitted_at', 'results.collected_at') }})
        end as hospital_day,
        lag(results.collected_at) over (
            partition by results.patient_id order by results.collected_at, results.specimen_id
        ) as previous_positive_at
    from {{ ref('int_cdi_results') }} as results
    left join {{ ref('int_admissions') }} as admissions
        on
            results.patient_id = admissions.patient_id
            and results.collected_at > admissions.events_after
            and results.collected_at <= admissions.events_until
    where results.is_positive and results.superseded_at is null
),

discharges as (
    select
        positives.patient_id,
        positives.specimen_id,
        max(earlier.ended_at) as last_discharged_at
    from positives
    inner join {{ ref('int_admissions') }} as earlier
        on positives.patient_id = earlier.patient_id and positives.collected_at >= earlier.ended_at
    where earlier.admission_id is distinct from positives.admission_id
    group by positives.patient_id, positives.specimen_id
),

counted as (
    select
        positives.*,
        {{ day_number('last_discharged_at', 'collected_at') }} - 1 as days_since_discharge,
        {{ day_number('previous_positive_at', 'collected_at') }} as day_of_previous_positive,
        coalesce(day_of_previous_positive <= {{ setting('cdi_duplicate_days') }}, false)
            as is_duplicate
    from positives
    left join discharges
        on
            positives.patient_id = discharges.patient_id
            and positives.specimen_id = discharges.specimen_id
),

sequenced as (
    select
        *,
        max(case when not is_duplicate then collected_at end) over (
            partition by patient_id
            order by collected_at, specimen_id
            rows between unbounded preceding and 1 preceding
        ) as previous_event_at
    from counted
),

classed as (
    select
        *,
        {{ day_number('previous_event_at', 'collected_at') }} as day_of_previous_event,
        case
            when hospital_day >= {{ setting('cdi_hospital_onset_day') }} then 'hospital'
            when days_since_discharge <= {{ setting('cdi_facility_associated_days') }}
                then 'community_facility_associated'
            else 'community'
        end as onset,
        case
            when is_duplicate then 'duplicate'
            when day_of_previous_event <= {{ setting('cdi_recurrence_days') }} then 'recurrent'
            else 'incident'
        end as episode
    from sequenced
),

units as (
    select
        positives.patient_id,
        positives.specimen_id,
        {{ last_by('stays.unit', ['stays.entered_at']) }} as unit
    from positives
    inner join {{ ref('int_unit_stays') }} as stays
        on
            positives.admission_id = stays.admission_id
            and positives.collected_at >= stays.entered_at
            and positives.collected_at <= coalesce(stays.left_at, positives.collected_at)
    group by positives.patient_id, positives.specimen_id
)

select
    classed.patient_id,
    classed.admission_id,
    classed.specimen_id,
    classed.collected_at,
    classed.known_at,
    units.unit,
    classed.hospital_day,
    classed.onset,
    classed.episode,
    concat(
        case classed.positive_test
            when 'cdiff_pcr' then 'Positive PCR'
            when 'cdiff_toxin' then 'Positive toxin test'
            else 'Toxin-producing culture'
        end,
        coalesce(' on hospital day ' || classed.hospital_day, ' outside any admission'),
        case
            when classed.onset = 'community_facility_associated'
                then ', ' || classed.days_since_discharge || ' days after a discharge'
            else ''
        end,
        case
            when classed.is_duplicate
                then '; day ' || classed.day_of_previous_positive || ' of the previous positive.'
            when classed.previous_event_at is not null
                then '; day ' || classed.day_of_previous_event || ' of the previous event.'
            else '; no earlier positive.'
        end
    ) as reason
from classed
left join units on classed.patient_id = units.patient_id and classed.specimen_id = units.specimen_id
