-- One row per ICU stay, landmark and concept with a reading in (landmark - 24 h, landmark].
-- A monitor gives one reading an hour, its mean, known when that hour of the stay ends. Lows and
-- highs then ignore brief artefacts, and mean much the same as on a chart.
with monitor_hours as (
    select
        *,
        cast(total as double) / samples as mean
    from {{ ref('int_icu_monitor_hours') }}
),

blocks as (
    select
        patient_id,
        icu_stay_id,
        concept,
        stay_hour,
        readings,
        lowest,
        highest,
        case when lowest is not null then total end as total,
        total_of_squares
    from {{ ref('int_icu_reading_blocks') }}
    union all
    select
        patient_id,
        icu_stay_id,
        concept,
        stay_hour,
        1 as readings,
        mean as lowest,
        mean as highest,
        {{ exact('mean') }} as total,
        {{ exact('mean * mean') }} as total_of_squares
    from monitor_hours
),

sums as (
    select
        *,
        {{ first_landmark_from('stay_hour + 8') }} - 1 as last_index_8h,
        {{ landmarks_within('stay_hour', 24) }} as _landmark_index
    from blocks
),

windows as (
    select
        patient_id,
        icu_stay_id,
        _landmark_index,
        concept,
        max(stay_hour) as last_hour,
        {% for width, holds in [('8h', '_landmark_index <= last_index_8h'), ('24h', 'true')] %}
            sum(case when {{ holds }} then readings else 0 end) as readings_{{ width }},
            min(case when {{ holds }} then lowest end) as min_{{ width }},
            max(case when {{ holds }} then highest end) as max_{{ width }},
            cast(sum(case when {{ holds }} then total end) as double) as total_{{ width }},
        {% endfor %}
        cast(sum(total_of_squares) as double) / sum(readings) as mean_square
    from sums
    group by patient_id, icu_stay_id, _landmark_index, concept
)

select
    patient_id,
    icu_stay_id,
    _landmark_index,
    concept,
    {% for width in ['8h', '24h'] %}
        cast(readings_{{ width }} as integer) as readings_{{ width }},
        cast(min_{{ width }} as float) as min_{{ width }},
        cast(max_{{ width }} as float) as max_{{ width }},
        cast(total_{{ width }} / nullif(readings_{{ width }}, 0) as float) as mean_{{ width }},
    {% endfor %}
    cast(
        case
            when readings_24h > 1 and mean_square is not null
                then sqrt(greatest(0, mean_square - power(total_24h / readings_24h, 2)))
        end as float
    ) as sd_24h,
    cast(
        {{ setting('icu_first_landmark_hour') }}
        + _landmark_index * {{ setting('icu_landmark_step_hours') }} - last_hour as float
    ) as hours_since
from windows
