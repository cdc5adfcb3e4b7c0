-- One row per ICU stay with an acquired infection: its first onset that counts.
with onsets as (
    select *
    from {{ ref('icu_infection_candidates') }}
    where status = 'counted'
),

units as (
    select
        onsets.icu_stay_id,
        {{ last_by('stays.unit', ['stays.entered_at']) }} as unit
    from onsets
    inner join {{ ref('int_unit_stays') }} as stays
        on onsets.admission_id = stays.admission_id and onsets.onset_at >= stays.entered_at
    where stays.is_icu
    group by onsets.icu_stay_id
)

select
    onsets.patient_id,
    onsets.admission_id,
    onsets.icu_stay_id,
    onsets.onset_at,
    onsets.known_at,
    units.unit,
    -- An order that is stopped to make way for the new one was still running.
    exists(
        select 1 from {{ ref('int_drug_orders') }} as orders
        where
            orders.patient_id = onsets.patient_id
            and orders.is_treatment
            and orders.started_at < onsets.onset_at
            and onsets.onset_at <= {{ end_or_never('orders.stopped_at') }}
    ) as on_antimicrobials_at_onset,
    onsets.origin,
    onsets.reason
from onsets
left join units on onsets.icu_stay_id = units.icu_stay_id
