-- One row per patient and history flag, with the moment from which a score may use it.
{% set cdi = "'186431008'" %}

with drug_groups as (
    {% for drug_group in drug_groups() %}
        select
            lower(ingredient) as ingredient,
            '{{ drug_group }}' as drug_group,
            treats_cdi_in_gut
        from {{ source('dictionaries', 'drugs') }}
        where {{ drug_groups()[drug_group] }} and usual_route is distinct from 'local'
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

group_features as (
    select
        feature,
        lower(drug_group) as drug_group,
        later_admissions_only
    from {{ source('dictionaries', 'note_features') }}
    union all
    select
        feature,
        'high_risk_antibiotic' as drug_group,
        later_admissions_only
    from {{ source('dictionaries', 'note_features') }}
    where lower(drug_group) = 'antibiotic'
),

placed as (
    select
        mentions.*,
        bool_or(cdi.snomed_id is not null) over (
            partition by
                mentions.patient_id, mentions.note_id,
                mentions.paragraph_number, mentions.sentence_number
        ) as is_beside_cdi
    from {{ ref('int_note_assertions') }} as mentions
    left join {{ ref('int_note_concepts') }} as cdi
        on mentions.snomed_id = cdi.snomed_id and cdi.ancestor_id = {{ cdi }}
),

mentions as (
    select *
    from placed
    where assertion in ('present', 'historical')
),

-- Talk of C. difficile or its treatment would give this admission's outcome away.
flagged as (
    select
        mentions.patient_id,
        mentions.note_id,
        features.feature,
        coalesce(features.later_admissions_only, false)
        or mentions.snomed_id in (
            select cdi.snomed_id from {{ ref('int_note_concepts') }} as cdi
            where cdi.ancestor_id = {{ cdi }}
        ) as must_wait
    from mentions
    inner join {{ ref('int_note_concepts') }} as concepts on mentions.snomed_id = concepts.snomed_id
    inner join {{ source('dictionaries', 'note_features') }} as features
        on concepts.ancestor_id = features.snomed_id
    union
    select
        mentions.patient_id,
        mentions.note_id,
        features.feature,
        coalesce(
            features.later_admissions_only
            or drug_groups.treats_cdi_in_gut
            or mentions.is_beside_cdi,
            false
        ) as must_wait
    from mentions
    left join drug_groups on mentions.ingredient = drug_groups.ingredient
    inner join group_features as features
        on coalesce(drug_groups.drug_group, mentions.drug_group) = features.drug_group
),

notes as (
    select
        patient_id,
        note_id,
        written_at,
        known_at,
        coalesce(
            lower(note_type) like '%disch%' or lower(note_type) in ('ds', 'dc summary'), false
        ) as is_summary
    from {{ ref('stg_notes') }}
    where set_aside is null
),

dated as (
    select
        flagged.patient_id,
        flagged.feature,
        notes.written_at,
        notes.known_at,
        notes.is_summary,
        flagged.must_wait or notes.is_summary as must_wait
    from flagged
    inner join notes on flagged.patient_id = notes.patient_id and flagged.note_id = notes.note_id
),

usable as (
    select
        patient_id,
        feature,
        known_at
    from dated
    where not must_wait
    union all
    -- A note from the emergency department is part of the admission that follows; a summary is not.
    select
        dated.patient_id,
        dated.feature,
        greatest(dated.known_at, admissions.admitted_at) as known_at
    from dated
    inner join {{ ref('int_admissions') }} as admissions
        on
            dated.patient_id = admissions.patient_id
            and (
                dated.written_at <= admissions.events_after
                or (dated.is_summary and dated.known_at < admissions.admitted_at)
            )
    where dated.must_wait
)

select
    patient_id,
    feature,
    min(known_at) as known_at
from usable
group by patient_id, feature
