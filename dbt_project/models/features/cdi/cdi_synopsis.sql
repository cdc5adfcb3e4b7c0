-- One row per admission, day and concept that has had a reading: its course since admission.
with days as (
    select
        *,
        {{ series('first_scored_day', 'last_scored_day') }} as hospital_day
    from {{ ref('int_cdi_series') }}
),

timed as (
    select
        *,
        {{ start_of_day('hospital_day') }} as scored_at
    from days
)

select
    patient_id,
    admission_id,
    scored_at,
    concept,
    min_value,
    max_value,
    mean_value,
    linear_mean,
    quadratic_mean,
    {% for reading in ['first', 'last', 'min', 'max'] %}
        greatest(0, {{ hours_between('admitted_at', reading ~ '_at') }})
        / {{ hours_between('admitted_at', 'scored_at') }} as {{ reading }}_time,
    {% endfor %}
    mean_abs_change,
    increases,
    decreases,
    direction_change_ratio,
    readings,
    readings / (hospital_day - 1) as readings_per_day,
    1 - days_with_readings / (hospital_day - 1) as missing_day_share
from timed
