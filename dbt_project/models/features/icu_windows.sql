-- One row per ICU stay and scoring time: the last 24 h of each concept, and bedside scores.
{% set vitals = vital_concepts() %}
{% set others = concept_names() | reject('in', vitals) | list %}
{% set summaries = ['mean_8h', 'min_8h', 'max_8h', 'mean_24h', 'min_24h', 'max_24h', 'sd_24h'] %}
{% set spo2_fio2 = 'latest.spo2 / nullif(coalesce(latest.fio2, 21), 0)' %}

with vitals as (
    select
        {% for concept in vitals %}
            {% for measure in summaries + ['readings_8h', 'readings_24h', 'hours_since'] %}
                max(case when concept = '{{ concept }}' then {{ measure }} end)
                    as {{ concept }}__{{ measure }},
            {% endfor %}
        {% endfor %}
        icu_stay_id,
        _landmark_index
    from {{ ref('int_icu_readings_by_window') }}
    where mean_24h is not null
    group by icu_stay_id, _landmark_index
),

-- What was ordered says what the team suspects. A test's result is among the covariates.
tests as (
    select
        icu_stay_id,
        _landmark_index,
        {% for concept in others %}
            {% for measure in ['readings_24h', 'hours_since'] %}
                max(case when concept = '{{ concept }}' then {{ measure }} end)
                    as {{ concept }}__{{ measure }},
            {% endfor %}
        {% endfor %}
        count(*) as kinds_24h,
        sum(readings_8h) as results_8h,
        sum(readings_24h) as results_24h
    from {{ ref('int_icu_readings_by_window') }}
    where mean_24h is null
    group by icu_stay_id, _landmark_index
)

select
    latest.patient_id,
    latest.icu_stay_id,
    latest.landmark_hour,
    latest.landmark_at,
    {% for concept in vitals %}
        {% for measure in summaries %}
            vitals.{{ concept }}__{{ measure }},
        {% endfor %}
        vitals.{{ concept }}__mean_8h - vitals.{{ concept }}__mean_24h as {{ concept }}__trend,
        coalesce(vitals.{{ concept }}__readings_8h, 0) as {{ concept }}__readings_8h,
    {% endfor %}
    {% for concept in vitals + others %}
        {% set source = 'vitals' if concept in vitals else 'tests' %}
        coalesce({{ source }}.{{ concept }}__readings_24h, 0) as {{ concept }}__readings_24h,
        cast(coalesce({{ source }}.{{ concept }}__hours_since, 24) as float)
            as {{ concept }}__hours_since,
    {% endfor %}
    cast(coalesce(tests.kinds_24h, 0) as integer) as tests__kinds_24h,
    cast(coalesce(tests.results_8h, 0) as integer) as tests__results_8h,
    cast(coalesce(tests.results_24h, 0) as integer) as tests__results_24h,
    latest.heart_rate / nullif(latest.systolic_pressure, 0) as shock_index__latest,
    {% for width in ['8h', '24h'] %}
        cast(
            vitals.heart_rate__mean_{{ width }}
            / nullif(vitals.systolic_pressure__mean_{{ width }}, 0) as float
        ) as shock_index__{{ width }},
    {% endfor %}
    latest.heart_rate / nullif(latest.mean_arterial_pressure, 0) as shock_index__modified,
    {{ spo2_fio2 }} * 100 as oxygenation__spo2_fio2,
    {{ spo2_fio2 }} * 100 / nullif(latest.respiratory_rate, 0) as oxygenation__rox,
    latest.urea_nitrogen / nullif(latest.creatinine, 0) as urea_nitrogen__per_creatinine,
    vitals.temperature__max_24h - vitals.temperature__min_24h as temperature__range_24h,
    cast(greatest(vitals.temperature__max_24h - 37, 37 - vitals.temperature__min_24h) as float)
        as temperature__departure_24h,
    {{ points([
        'latest.heart_rate > 90',
        'latest.respiratory_rate > 20 or latest.paco2 < 32',
        'latest.temperature not between 36 and 38',
        'latest.wbc not between 4 and 12',
    ]) }} as sirs__latest,
    {% for width in ['8h', '24h'] %}
        {{ points([
            'vitals.heart_rate__mean_' ~ width ~ ' > 90',
            'vitals.respiratory_rate__mean_' ~ width ~ ' > 20',
            'vitals.temperature__min_' ~ width ~ ' < 36 or vitals.temperature__max_' ~ width ~ ' > 38',
            'latest.wbc not between 4 and 12',
        ]) }} as sirs__{{ width }},
    {% endfor %}
    {{ early_warning_points(
        'latest.heart_rate', 'latest.respiratory_rate', 'latest.temperature',
        'latest.systolic_pressure', 'latest.spo2', 'latest.fio2'
    ) }} as early_warning__latest,
    {{ early_warning_points(
        'vitals.heart_rate__mean_8h', 'vitals.respiratory_rate__mean_8h',
        'vitals.temperature__mean_8h', 'vitals.systolic_pressure__mean_8h',
        'vitals.spo2__mean_8h', 'vitals.fio2__mean_8h'
    ) }} as early_warning__8h,
    -- SOFA's steps, without vasopressors and urine, and with SpO2 standing in for PaO2.
    {{ points([
        'latest.platelets < 150', 'latest.platelets < 100', 'latest.platelets < 50',
        'latest.platelets < 20',
        'latest.bilirubin_total >= 1.2', 'latest.bilirubin_total >= 2',
        'latest.bilirubin_total >= 6', 'latest.bilirubin_total >= 12',
        'latest.creatinine >= 1.2', 'latest.creatinine >= 2', 'latest.creatinine >= 3.5',
        'latest.creatinine >= 5',
        'latest.gcs_total < 15', 'latest.gcs_total < 13', 'latest.gcs_total < 10',
        'latest.gcs_total < 6',
        spo2_fio2 ~ ' < 4', spo2_fio2 ~ ' < 3.15', spo2_fio2 ~ ' < 2.35', spo2_fio2 ~ ' < 1.5',
        'vitals.mean_arterial_pressure__min_24h < 70',
    ]) }} as organ_failure__points
from {{ ref('icu_scoring_rows') }} as latest
left join vitals
    on latest.icu_stay_id = vitals.icu_stay_id and latest._landmark_index = vitals._landmark_index
left join tests
    on latest.icu_stay_id = tests.icu_stay_id and latest._landmark_index = tests._landmark_index
