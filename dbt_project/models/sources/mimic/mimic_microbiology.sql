-- One row per row of the microbiology file, of either release.
{{ config(enabled=is_mimic(), materialized='refreshed') }}

{% set is_fourth = setting('source') == 'mimic4' %}

with events as (
    select
        subject_id as patient_id,
        coalesce(charttime, chartdate) as collected_at,
        charttime is null as collected_at_is_date,
        spec_type_desc,
        org_name,
        {% if is_fourth %}
            micro_specimen_id as specimen_id,
            coalesce(storetime, storedate) as available_at,
            storetime is null and storedate is not null as available_at_is_date,
            test_name as name,
            left(comments, 100) as comments,
            coalesce(storetime, storedate) is not null as is_reported,
        {% else %}
            -- MIMIC-III names neither the specimen nor the test, and holds final results only.
            concat_ws('-', subject_id, spec_itemid, coalesce(charttime, chartdate)) as specimen_id,
            cast(null as timestamp) as available_at,
            false as available_at_is_date,
            spec_type_desc as name,
            cast(null as string) as comments,
            true as is_reported,
        {% endif %}
        _file,
        _unreadable
    from {{ mimic('microbiologyevents') }}
),

verdicts as (
    select
        words,
        {{ mimic_verdict('words') }} as verdict
    from (select distinct coalesce(org_name, comments) as words from events) as wordings
),

named as (
    select
        events.*,
        coalesce(specimens.specimen, lower(events.spec_type_desc)) as specimen,
        -- A test of no known kind keeps its name, under which it is counted as unmapped.
        case
            when kinds.name is not null then coalesce(kinds.test, events.name)
            else {{ 'events.name' if is_fourth else "'culture'" }}
        end as kind,
        case
            when verdicts.verdict is not null then verdicts.verdict
            when events.org_name is not null then 'positive'
            -- Comments are often hidden, but what was found is always in org_name.
            when events.is_reported then 'negative'
        end as result,
        case
            when lower(events.org_name) not in ('positive', 'negative', 'cancelled')
                then events.org_name
        end as organism
    from events
    left join {{ source('dictionaries', 'mimic_specimens') }} as specimens
        on lower(events.spec_type_desc) = lower(specimens.name)
    left join {{ mimic_test_kinds('events') }} as kinds on events.name = kinds.name
    left join verdicts on coalesce(events.org_name, events.comments) = verdicts.words
)

select
    patient_id,
    specimen_id,
    collected_at,
    collected_at_is_date,
    available_at,
    available_at_is_date,
    specimen,
    {% if is_fourth %}
        kind as test,
    {% else %}
        case
            when specimen = 'stool' and lower(organism) like '%difficile%' then 'cdiff_toxin'
            else kind
        end as test,
    {% endif %}
    result,
    organism,
    _file,
    _unreadable,
    case
        when organism is not null and row_number() over (
            partition by patient_id, specimen_id, name, organism, available_at, _unreadable
            order by collected_at, _file
        ) > 1 then 'further susceptibility result of an organism'
    end as _left_out
from named
