-- One row per charted sign, coma score or laboratory result.
{{ config(enabled=is_mimic()) }}

{% set is_fourth = setting('source') == 'mimic4' %}

with charted as (
    select
        chart.patient_id,
        chart.charttime as observed_at,
        chart.storetime as available_at,
        case
            when items.concept in ('gcs_eye', 'gcs_verbal', 'gcs_motor') then 'gcs_total'
            else items.concept
        end as concept,
        chart.valuenum as value,
        items.unit,
        chart._file,
        chart._unreadable,
        case when chart.is_error then 'marked as an error' end as _left_out
    from {{ ref('mimic_chart') }} as chart
    left join {{ source('dictionaries', 'mimic_items') }} as items on chart.itemid = items.itemid
    -- A sound part of the coma score is in its sum, and a sound row without a concept is a device.
    where
        items.concept not in ('gcs_eye', 'gcs_verbal', 'gcs_motor')
        or chart._unreadable is not null
        or chart.is_error
        or (items.concept is not null and chart.valuenum is null)
),

results as (
    select
        *,
        {% if is_fourth %}
            storetime as available_at,
            upper(coalesce(nullif(value, '___'), comments)) as words
        {% else %}
            cast(null as timestamp) as available_at,
            upper(value) as words
        {% endif %}
    from {{ mimic('labevents') }}
),

measured as (
    select
        results.subject_id as patient_id,
        results.charttime as observed_at,
        results.available_at,
        items.concept,
        -- A result beyond the assay's range has words and no number. It counts as the bound.
        coalesce(
            results.valuenum,
            try_cast(
                regexp_extract(
                    results.words,
                    '^(<|>|LESS THAN|GREATER THAN)=? *([0-9]*[.]?[0-9]+)([^,0-9]|$)',
                    2
                ) as double
            )
        ) as value,
        coalesce(items.unit, results.valueuom) as unit,
        results._file,
        results._unreadable,
        cast(null as string) as _left_out
    from results
    left join {{ source('dictionaries', 'mimic_items') }} as items on results.itemid = items.itemid
    where items.concept is not null or results.itemid is null
)

select * from charted
union all
select * from measured
union all
select
    patient_id,
    observed_at,
    available_at,
    'gcs_total' as concept,
    value,
    'points' as unit,
    _file,
    null as _unreadable,
    _left_out
from {{ ref('mimic_coma_scores') }}
