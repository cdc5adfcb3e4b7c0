-- One row per admission, concept and day with a reading: the series as it stood at that day's end.
-- Each day is reduced once and then accumulated, so work is linear in the length of stay.
{% set day_length = 24 * 3600 * 1000000 %}

-- Series are sorted and grouped by a number, which takes half the time that their names would.
with stays as {{ computed('once') }} (
    select
        *,
        {{ microseconds('first_midnight') }} as starts_at,
        {{ start_of_day('last_scored_day') }} as last_scored_at,
        row_number() over (order by admission_id) as stay_number
    from {{ ref('int_cdi_stays') }}
),

concepts as {{ computed('once') }} (
    select
        concept,
        row_number() over (order by concept) as concept_number
    from {{ ref('concepts') }}
),

readings as (
    select
        stays.stay_number,
        measured.concept,
        measured.value,
        measured.observed_at,
        measured.known_at,
        {{ microseconds('measured.known_at') }} - stays.starts_at as elapsed
    from {{ ref('concept_values') }} as measured
    inner join stays
        on
            measured.patient_id = stays.patient_id
            and measured.observed_at > stays.events_after
            and measured.observed_at <= stays.events_until
            and measured.known_at <= stays.last_scored_at
    union all
    select
        stays.stay_number,
        flags.concept,
        flags.value,
        flags.known_at as observed_at,
        flags.known_at,
        {{ microseconds('flags.known_at') }} - stays.starts_at as elapsed
    from {{ ref('int_cdi_daily_flags') }} as flags
    inner join stays on flags.admission_id = stays.admission_id
),

-- A day includes the midnight that ends it.
numbered as ( -- noqa: ST03
    select
        readings.value,
        readings.known_at,
        readings.stay_number * 65536 + concepts.concept_number as series,
        cast(ceil(readings.elapsed / {{ day_length }}) as integer) as day,
        readings.elapsed - (day - 1) * {{ day_length }} as moment,
        cast(floor(
            ({{ microseconds('readings.known_at') }} - {{ microseconds('readings.observed_at') }})
            / 1000000
        ) as bigint) as delay
    from readings
    inner join concepts on readings.concept = concepts.concept
),

overnight as (
    select
        *,
        greatest(day, 1) as weight,
        cast(total as double) / readings as mean,
        lag(last_amount) over by_day as previous_amount,
        min(min_value) over earlier as earlier_min,
        max(max_value) over earlier as earlier_max,
        case
            when first_amount > lag(last_amount) over by_day then 1
            when first_amount < lag(last_amount) over by_day then -1
        end as overnight_direction
    from {{ summarise_days('numbered') }}
    window
        by_day as (partition by series order by day),
        earlier as (
            partition by series order by day rows between unbounded preceding and 1 preceding
        )
),

-- A turn is seen across a plateau, even one that lasts for days.
days as (
    select
        *,
        {{ last_present('coalesce(last_direction, overnight_direction)') }} over (
            partition by series order by day rows between unbounded preceding and 1 preceding
        ) as earlier_direction
    from overnight
),

accumulated as (
    select
        series,
        lead(day) over by_day as next_day,
        day as day_0,
        mean as mean_0,
        {% for back in range(1, 5) %}
            lag(day, {{ back }}) over by_day as day_{{ back }},
            lag(mean, {{ back }}) over by_day as mean_{{ back }},
        {% endfor %}
        least(min_value, earlier_min) as min_value,
        greatest(max_value, earlier_max) as max_value,
        cast(sum(total) over so_far as double) as total,
        cast(sum(total * weight) over so_far as double)
        / sum(readings * weight) over so_far as linear_mean,
        cast(sum(total * weight * weight) over so_far as double)
        / sum(readings * weight * weight) over so_far as quadratic_mean,
        first_value(first_at) over so_far as first_at,
        last_at,
        max(case when min_value >= earlier_min then null else min_at end) over so_far as min_at,
        max(case when max_value <= earlier_max then null else max_at end) over so_far as max_at,
        cast(
            sum(total_change + coalesce(abs(first_amount - previous_amount), 0)) over so_far
            as double
        ) as total_change,
        cast(sum(readings) over so_far as bigint) as readings,
        sum(increases + case when overnight_direction > 0 then 1 else 0 end) over so_far
            as increases,
        sum(decreases + case when overnight_direction < 0 then 1 else 0 end) over so_far
            as decreases,
        sum(
            turns
            + case when earlier_direction <> overnight_direction then 1 else 0 end
            + case
                when coalesce(overnight_direction, earlier_direction) <> first_direction then 1
                else 0
            end
        ) over so_far as turns,
        -- Everything before the first midnight in hospital is one day.
        count(case when day > 1 then 1 end) over so_far
        + case when first_value(day) over so_far <= 1 then 1 else 0 end as days_with_readings
    from days
    window
        by_day as (partition by series order by day),
        so_far as (partition by series order by day rows unbounded preceding)
)

select
    stays.patient_id,
    stays.admission_id,
    concepts.concept,
    stays.admitted_at,
    stays.first_midnight,
    greatest(accumulated.day_0 + 1, 2) as first_scored_day,
    least(accumulated.next_day, stays.last_scored_day) as last_scored_day,
    {% for back in range(5) %}
        accumulated.day_{{ back }},
        accumulated.mean_{{ back }},
    {% endfor %}
    accumulated.min_value,
    accumulated.max_value,
    accumulated.total / accumulated.readings as mean_value,
    accumulated.linear_mean,
    accumulated.quadratic_mean,
    accumulated.first_at,
    accumulated.last_at,
    accumulated.min_at,
    accumulated.max_at,
    accumulated.total_change / nullif(accumulated.readings - 1, 0) as mean_abs_change,
    cast(accumulated.increases as bigint) as increases,
    cast(accumulated.decreases as bigint) as decreases,
    accumulated.turns / nullif(greatest(accumulated.increases + accumulated.decreases - 1, 0), 0)
        as direction_change_ratio,
    accumulated.readings,
    accumulated.days_with_readings
from accumulated
inner join stays on cast(floor(accumulated.series / 65536) as bigint) = stays.stay_number
inner join concepts on accumulated.series % 65536 = concepts.concept_number
-- A batch of admissions then reads only its own part of the tables made from this one.
order by accumulated.series
