-- One row per ICU stay and bin in which any of cnn_concepts became known. A row never changes:
-- a bin appears only once it has closed, and chooses between monitor and chart by itself alone.
{% set concepts = setting('cnn_concepts') %}
{% if execute and (
    concepts is string or not concepts or concepts | unique | list != concepts
    or concepts | reject('in', concept_names()) | list
) %}
    {% do exceptions.raise_compiler_error(
        'Set cnn_concepts to a list of different names from the concept dictionary, not ' ~ concepts
    ) %}
{% endif %}

with stays as (
    select
        stays.patient_id,
        stays.icu_stay_id,
        stays.entered_at,
        signal_format.bin_minutes * 6e7 as bin_width,
        {{ microseconds('coalesce(stays.exited_at, ' ~ as_of() ~ ')') }}
        - {{ microseconds('stays.entered_at') }} as duration
    from {{ ref('int_icu_stays') }} as stays
    cross join {{ ref('icu_signals_format') }} as signal_format
),

samples as (
    select * from {{ signal_samples(concepts) }}
),

-- Whole microseconds, so that rounding cannot move a sample on a boundary into the next bin.
binned as (
    select
        samples.*,
        stays.icu_stay_id,
        ceil(
            ({{ microseconds('samples.known_at') }} - {{ microseconds('stays.entered_at') }})
            / stays.bin_width
        ) - 1 as bin_index,
        floor(stays.duration / stays.bin_width) as closed_bins
    from samples
    inner join stays on samples.patient_id = stays.patient_id
    where stays.duration >= {{ setting('icu_first_landmark_hour') }} * 3.6e9
),

means as (
    select
        patient_id,
        icu_stay_id,
        {% for concept in concepts %}
            {% set value = adapter.quote(concept) %}
            cast(coalesce(
                {{ exact_mean('case when is_monitor then ' ~ value ~ ' end') }},
                {{ exact_mean(value) }}
            ) as float) as {{ adapter.quote(concept) }},
        {% endfor %}
        cast(bin_index as integer) as bin_index
    from binned
    where bin_index >= 0 and bin_index < closed_bins
    group by patient_id, icu_stay_id, bin_index
)

select
    patient_id,
    icu_stay_id,
    bin_index
    {% for concept in concepts %}, {{ adapter.quote(concept) }}{% endfor %}
from means
where
    {% for concept in concepts %}
        {{ adapter.quote(concept) }} is not null{% if not loop.last %} or{% endif %}
    {% endfor %}
-- A batch of stays then reads only its own part of the table.
order by icu_stay_id
