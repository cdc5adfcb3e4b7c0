-- One row per ICU stay, landmark and concept with a reading in (landmark - 24 h, landmark].
with stays as (
    select * from {{ ref('int_icu_stays') }}
),

-- A monitor gives one reading an hour, its mean, known when that hour of the stay ends. Lows and
-- highs then ignore brief artefacts, and mean much the same as on a chart.
monitor_hours as (
    select
        stays.patient_id,
        stays.icu_stay_id,
        {% for sign in vital_signs() %}
            cast(sum({{ exact('samples.' ~ sign) }}) as double)
            / nullif(count(samples.{{ sign }}), 0) as {{ sign }},
        {% endfor %}
        ceil({{ hours_between('stays.entered_at', 'samples.known_at') }}) as stay_hour
    from {{ ref('stg_monitor_vitals') }} as samples
    inner join stays on samples.patient_id = stays.patient_id
    where
        samples.set_aside is null
        and samples.known_at > {{ add_hours('stays.entered_at', -24) }}
        and (stays.exited_at is null or samples.known_at <= stays.exited_at)
    group by all
),

readings as (
    select
        stays.patient_id,
        stays.icu_stay_id,
        charted.concept,
        charted.value,
        {{ hours_between('stays.entered_at', 'charted.known_at') }} as stay_hour
    from {{ ref('concept_values') }} as charted
    inner join stays on charted.patient_id = stays.patient_id
    where stays.exited_at is null or charted.known_at <= stays.exited_at
    {% for sign in vital_signs() %}
        union all
        select
            patient_id,
            icu_stay_id,
            '{{ sign }}' as concept,
            {{ sign }} as value,
            stay_hour
        from monitor_hours
        where {{ sign }} is not null
    {% endfor %}
),

placed as (
    select
        readings.patient_id,
        readings.icu_stay_id,
        readings.concept,
        readings.stay_hour,
        case when concepts.kind = 'vital' then readings.value end as value,
        greatest(0, {{ first_landmark_from('readings.stay_hour') }}) as first_index,
        {{ first_landmark_from('readings.stay_hour + 8') }} - 1 as last_index_8h,
        {{ first_landmark_from('readings.stay_hour + 24') }} - 1 as last_index_24h
    from readings
    inner join {{ source('dictionaries', 'concepts') }} as concepts
        on readings.concept = concepts.concept
    where readings.stay_hour + 24 > {{ setting('icu_first_landmark_hour') }}
),

-- Readings that the same windows hold are summed once.
sums as (
    select
        patient_id,
        icu_stay_id,
        concept,
        last_index_8h,
        count(*) as readings,
        max(stay_hour) as last_hour,
        min(value) as lowest,
        max(value) as highest,
        sum({{ exact('value') }}) as total,
        sum({{ exact('value * value') }}) as total_of_squares,
        {{ series('first_index', 'last_index_24h') }} as _landmark_index
    from placed
    group by patient_id, icu_stay_id, concept, first_index, last_index_8h, last_index_24h
),

windows as (
    select
        patient_id,
        icu_stay_id,
        _landmark_index,
        concept,
        max(last_hour) as last_hour,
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
