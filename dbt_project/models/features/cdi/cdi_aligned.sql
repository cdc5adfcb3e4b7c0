-- One row per admission, day and concept that has had a reading: its means on the last five days.
with days as (
    select
        *,
        {{ series('first_scored_day', 'last_scored_day') }} as hospital_day
    from {{ ref('int_cdi_series') }}
)

select
    patient_id,
    admission_id,
    {{ start_of_day('hospital_day') }} as scored_at,
    concept,
    {% for lag in range(1, 6) %}
        case hospital_day - {{ lag }}
            {% for back in range(lag) %}
                when day_{{ back }} then mean_{{ back }}
            {% endfor %}
        end as lag_{{ lag }}{% if not loop.last %},{% endif %}
    {% endfor %}
from days
