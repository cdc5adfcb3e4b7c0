-- One row per ICU stay with an acquired infection: its first adjudicated onset.
select
    stays.patient_id,
    stays.admission_id,
    stays.icu_stay_id,
    min(onsets.onset_at) as onset_at,
    min(onsets.known_at) as known_at,
    'Adjudicated onset.' as reason
from {{ ref('int_icu_stays') }} as stays
inner join {{ ref('stg_infection_onsets') }} as onsets
    on
        stays.patient_id = onsets.patient_id
        and stays.entered_at <= onsets.onset_at
        and (stays.exited_at is null or stays.exited_at >= onsets.onset_at)
where onsets.set_aside is null
group by stays.patient_id, stays.admission_id, stays.icu_stay_id
