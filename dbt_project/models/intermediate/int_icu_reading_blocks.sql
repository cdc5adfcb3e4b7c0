-- One row per ICU stay, concept and block of hours in which readings became known. No landmark and
-- no window of 8 or 24 h starts or ends inside a block, so its last reading can stand for it, and
-- every covariate comes from this one pass over the readings.
{% set first_hour = setting('icu_first_landmark_hour') %}
{% set step = setting('icu_landmark_step_hours') %}
{% set block_hours = 8 if step % 8 == 0 else 4 if step % 4 == 0 else 2 if step % 2 == 0 else 1 %}

with reach as (
    select greatest(24, max(carry_hours)) as longest_hours
    from {{ source('dictionaries', 'concepts') }}
),

stays as {{ computed('once') }} (
    select
        stays.patient_id,
        stays.icu_stay_id,
        stays.entered_at,
        {{ add_hours('stays.entered_at', first_hour ~ ' - reach.longest_hours') }} as seen_from,
        coalesce(stays.exited_at, {{ as_of() }}) as seen_until
    from {{ ref('int_icu_stays') }} as stays
    cross join reach
    where
        stays.exited_at is null
        or stays.exited_at >= {{ add_hours('stays.entered_at', first_hour) }}
),

placed as (
    select
        stays.icu_stay_id,
        readings.concept,
        readings.value,
        readings.observed_at,
        readings.known_at,
        readings.valid_until,
        case when concepts.kind = 'vital' then readings.value end as vital_value,
        -- Readings from before the first window can only be carried forward, and share a block.
        greatest({{ -24 // block_hours }}, ceil(
            ({{ hours_between('stays.entered_at', 'readings.known_at') }} - {{ first_hour }})
            / {{ block_hours }}
        )) as block_index
    from {{ ref('concept_values') }} as readings
    inner join stays
        on
            readings.patient_id = stays.patient_id
            and readings.known_at >= stays.seen_from
            and readings.known_at <= stays.seen_until
    inner join {{ source('dictionaries', 'concepts') }} as concepts
        on readings.concept = concepts.concept
),

blocks as (
    select
        icu_stay_id,
        concept,
        count(*) as readings,
        max(known_at) as known_at,
        max(valid_until) as valid_until,
        {{ last_by('value', ['known_at', 'observed_at', 'value']) }} as latest,
        min(vital_value) as lowest,
        max(vital_value) as highest,
        sum({{ exact('value') }}) as total,
        sum({{ exact('vital_value * vital_value') }}) as total_of_squares
    from placed
    group by icu_stay_id, concept, block_index
)

select
    stays.patient_id,
    blocks.icu_stay_id,
    blocks.concept,
    {{ hours_between('stays.entered_at', 'blocks.known_at') }} as stay_hour,
    {{ hours_between('stays.entered_at', 'least(blocks.valid_until, stays.seen_until)') }}
        as valid_until_hour,
    blocks.readings,
    blocks.latest,
    blocks.lowest,
    blocks.highest,
    blocks.total,
    blocks.total_of_squares
from blocks
inner join stays on blocks.icu_stay_id = stays.icu_stay_id
