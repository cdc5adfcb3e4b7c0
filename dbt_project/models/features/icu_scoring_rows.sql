-- One row per ICU stay and time at which it is scored, with the covariates known by then.
select
    times.*,
    admissions.age,
    admissions.sex = 'male' as is_male,
    {{ admission_is_planned('admissions.admission_type') }} as is_planned_admission,
    greatest(0, {{ hours_between('admissions.admitted_at', 'stays.entered_at') }})
        as hours_before_icu,
    {% for flag in note_features() %}
        coalesce(noted.{{ flag }} <= times.landmark_at, false) as {{ flag }},
    {% endfor %}
    {% for concept in concept_names() %}
        latest.{{ adapter.quote(concept) }},
        latest.{{ adapter.quote(concept) }} is null as {{ concept }}_missing,
    {% endfor %}
    {% for sign in vital_signs() %}
        means.{{ sign }}_mean_24h,
    {% endfor %}
    care.on_ventilator,
    care.has_central_line,
    care.has_urinary_catheter,
    care.in_isolation,
    care.is_colonised,
    drugs.on_antimicrobials,
    drugs.on_prophylaxis,
    drugs.antimicrobials_so_far,
    drugs.antimicrobial_hours
from {{ ref('int_icu_scoring_times') }} as times
inner join {{ ref('int_icu_stays') }} as stays on times.icu_stay_id = stays.icu_stay_id
inner join {{ ref('int_admissions') }} as admissions on times.admission_id = admissions.admission_id
inner join {{ ref('int_icu_care') }} as care
    on times.icu_stay_id = care.icu_stay_id and times._landmark_index = care._landmark_index
inner join {{ ref('int_icu_antimicrobial_exposure') }} as drugs
    on times.icu_stay_id = drugs.icu_stay_id and times._landmark_index = drugs._landmark_index
left join {{ ref('int_icu_latest_values') }} as latest
    on times.icu_stay_id = latest.icu_stay_id and times._landmark_index = latest._landmark_index
left join {{ ref('int_icu_vital_means') }} as means
    on times.icu_stay_id = means.icu_stay_id and times._landmark_index = means._landmark_index
left join {{ ref('int_note_flags') }} as noted on times.patient_id = noted.patient_id
