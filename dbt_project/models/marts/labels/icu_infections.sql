-- One row per ICU stay with an acquired infection: its first onset that counts.
select
    onsets.patient_id,
    onsets.admission_id,
    onsets.icu_stay_id,
    onsets.onset_at,
    onsets.known_at,
    (
        select {{ last_by('stays.unit', ['stays.entered_at']) }}
        from {{ ref('int_unit_stays') }} as stays
        where
            stays.admission_id = onsets.admission_id  -- noqa: RF03
            and stays.is_icu
            and stays.entered_at <= onsets.onset_at
    ) as unit,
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
from {{ ref('icu_infection_candidates') }} as onsets
where onsets.status = 'counted'
