-- One row per feature set and feature. The tables' own columns make the list, so it is never
-- stale; the dictionary adds the words, and leaves `meaning` null for a column that it lacks.
{% set wide_sets = [
    ('covariates', 'icu', ref('icu_scoring_rows')),
    ('windows', 'icu', ref('icu_windows')),
    ('static', 'cdi', ref('cdi_static')),
] %}
{% set long_sets = [('aligned', ref('cdi_aligned')), ('synopsis', ref('cdi_synopsis'))] %}

with
{% for name, task, table in wide_sets %}
    {{ name }}_counts as (select * from {{ predictor_counts(table, false) }}),
{% endfor %}
{% for name, table in long_sets %}
    {{ name }}_counts as (select * from {{ predictor_counts(table, true) }}),

    {{ name }}_measures as (select distinct column_name from {{ name }}_counts),
{% endfor %}

patient_days as (
    select nullif(count(*), 0) as total from {{ ref('cdi_static') }}
),

listed as (
    select
        'latest' as feature_set,
        cast(null as string) as task,
        'concept_values' as table_name,
        concepts.concept as feature,
        coalesce(counts.present, 0) / patient_days.total as completeness
    from {{ ref('concepts') }} as concepts
    cross join patient_days
    left join synopsis_counts as counts
        on concepts.concept = counts.concept and counts.column_name = 'readings'
    where concepts.kind <> 'flag'
    {% for name, task, table in wide_sets %}
        union all
        select
            '{{ name }}' as feature_set,
            '{{ task }}' as task,
            '{{ table.identifier }}' as table_name,
            column_name as feature,
            present / (select nullif(count(*), 0) from {{ table }}) as completeness
        from {{ name }}_counts
    {% endfor %}
    {% for name, table in long_sets %}
        union all
        select
            '{{ name }}' as feature_set,
            'cdi' as task,
            '{{ table.identifier }}' as table_name,
            concepts.concept || '__' || measures.column_name as feature,
            coalesce(counts.present, 0) / patient_days.total as completeness
        from {{ ref('concepts') }} as concepts
        cross join {{ name }}_measures as measures
        cross join patient_days
        left join {{ name }}_counts as counts
            on concepts.concept = counts.concept and measures.column_name = counts.column_name
    {% endfor %}
),

-- An entry with {concept} in its name stands for every concept, unless one has its own entry.
entries as (
    select
        replace(entries.feature, '{concept}', coalesce(concepts.concept, '')) as feature,
        concepts.concept,
        replace(entries.label, '{label}', coalesce(concepts.label, '')) as label,
        entries.meaning,
        case when entries.unit = '{unit}' then concepts.unit else entries.unit end as unit,
        replace(
            replace(
                entries.time_window,
                '{carry_hours}',
                coalesce(cast(cast(concepts.carry_hours as bigint) as string), '')
            ),
            '{antibiotic_days}',
            '{{ setting("cdi_antibiotic_history_days") }}'
        ) as time_window,
        case when concepts.concept is null then 1 else 3 end as priority
    from {{ source('dictionaries', 'features') }} as entries
    left join {{ ref('concepts') }} as concepts on instr(entries.feature, '{concept}') > 0
    union all
    select
        feature,
        null as concept,
        max(label) as label,
        'Whether a note gives it as present or historical.' as meaning,
        'yes or no' as unit,
        'All notes so far' as time_window,
        2 as priority
    from {{ source('dictionaries', 'note_features') }}
    group by feature
),

ranked as (
    select
        *,
        row_number() over (partition by feature order by priority, concept) as position
    from entries
)

select
    listed.feature_set,
    listed.feature,
    listed.task,
    listed.table_name,
    ranked.concept,
    coalesce(ranked.label, replace(listed.feature, '_', ' ')) as label,
    ranked.meaning,
    ranked.unit,
    ranked.time_window,
    listed.completeness
from listed
left join ranked on listed.feature = ranked.feature and ranked.position = 1
