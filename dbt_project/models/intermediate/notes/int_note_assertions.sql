-- One row per mention of a condition or a drug, with what its sentence and section say of it.
{% set kinds = ['negated', 'possible', 'historical', 'family', 'allergy'] %}

with marks as (
    select
        marks.*,
        phrases.is_term,
        phrases.snomed_id,
        phrases.ingredient,
        phrases.drug_group,
        case when marks.phrase is null then 'break' else phrases.before_kind end as before_kind,
        case when marks.phrase is null then 'break' else phrases.after_kind end as after_kind,
        marks.last_place + 2 * coalesce(phrases.before_reach, 0) as reaches_to,
        marks.first_place - 2 * coalesce(phrases.after_reach, 0) as reaches_from,
        phrases.before_passes_lists,
        phrases.after_passes_lists
    from {{ ref('int_note_marks') }} as marks
    left join {{ ref('int_note_phrases') }} as phrases on marks.phrase = phrases.phrase
),

-- A phrase within a longer one means nothing: "diabetes" in "diabetes insipidus", "no" in "no
-- change". A term yields to no cue, but to any longer term that it overlaps, or an equal before it.
whole as (
    select *
    from marks
    where not exists (
        select 1 from marks as longer
        where
            {{ same_sentence('marks', 'longer') }}
            and longer.last_place > longer.first_place  -- noqa: RF03
            and longer.first_place <= marks.last_place
            and longer.last_place >= marks.first_place
            and case
                when marks.is_term
                    then
                        longer.is_term
                        and longer.last_place - longer.first_place
                        + case when longer.first_place < marks.first_place then 1 else 0 end
                        > marks.last_place - marks.first_place
                else
                    longer.first_place <= marks.first_place
                    and longer.last_place >= marks.last_place
                    and longer.phrase is distinct from marks.phrase
            end
    )
),

cues as (
    select *
    from whole
    where
        before_kind in ('negated', 'possible', 'historical', 'family', 'allergy')
        or after_kind in ('negated', 'possible', 'historical', 'family', 'allergy', 'present')
),

-- The nearest terminator on each side of a cue.
bounded as (
    select
        cues.patient_id,
        cues.note_id,
        cues.paragraph_number,
        cues.sentence_number,
        cues.first_place,
        cues.last_place,
        cues.before_kind,
        cues.after_kind,
        min(cues.reaches_to) as reaches_to,
        min(cues.reaches_from) as reaches_from,
        min(case
            when
                near.first_place > cues.last_place
                and (
                    near.before_kind in ('stop', 'patient')
                    or near.opened_section is not null
                    or (near.before_kind = 'break' and not cues.heads_list)
                    or (near.before_kind in ('present', 'taken') and cues.before_kind <> 'family')
                    or (near.before_kind = 'joint' and not cues.before_passes_lists)
                )
                then near.first_place
        end) as next_end,
        max(case
            when
                near.last_place < cues.first_place
                and (
                    near.after_kind in ('stop', 'patient', 'break')
                    or near.before_kind = 'negated'
                    or (near.after_kind = 'joint' and not cues.after_passes_lists)
                )
                then near.last_place
        end) as last_end,
        min(case
            when near.phrase = ')' and near.first_place > cues.first_place then near.first_place
        end) as next_bracket,
        sum(case
            when near.first_place > cues.first_place then 0
            when near.phrase = '(' then 1
            when near.phrase = ')' then -1
        end) > 0 as is_aside,
        -- In "lives with her son" and "per his wife", the relative is not the one who is ill.
        bool_or(
            cues.before_kind = 'family'
            and near.before_kind = 'informant'
            and cues.first_place between near.first_place and near.reaches_to
        ) as is_informant
    from cues
    inner join whole as near on {{ same_sentence('cues', 'near') }}
    group by
        cues.patient_id, cues.note_id, cues.paragraph_number, cues.sentence_number,
        cues.first_place, cues.last_place, cues.before_kind, cues.after_kind
),

scopes as (
    select
        *,
        least(reaches_to, next_end, case when is_aside then next_bracket end) as scope_to,
        greatest(reaches_from, last_end + 1) as scope_from
    from bounded
    where is_informant is not true
),

-- A section lasts until the next header, a blank line, or words that turn back to the patient.
sectioned as (
    select
        *,
        {{ last_present(
            "coalesce(opened_section, case when before_kind = 'patient' then 'other' end)"
        ) }} over so_far as section,
        {{ last_present(
            "case when opened_section is not null then false when before_kind = 'taken' then true end"
        ) }} over so_far as is_taken
    from whole
    where is_term or opened_section is not null or before_kind in ('patient', 'taken')
    window
        so_far as (
            partition by patient_id, note_id, paragraph_number
            order by sentence_number, first_place, last_place
            rows between unbounded preceding and current row
        )
),

terms as (
    select *
    from sectioned
    where coalesce(snomed_id, ingredient, drug_group) is not null
),

covered as (
    select
        terms.patient_id,
        terms.note_id,
        terms.paragraph_number,
        terms.sentence_number,
        terms.first_place,
        terms.snomed_id,
        terms.ingredient,
        terms.drug_group,
        terms.section,
        terms.is_taken,
        {% for kind in kinds %}
            bool_or(
                scopes.before_kind = '{{ kind }}'
                and terms.first_place between scopes.last_place + 1 and scopes.scope_to
            ) as follows_{{ kind }},
        {% endfor %}
        {% for kind in kinds + ['present'] %}
            bool_or(
                scopes.after_kind = '{{ kind }}'
                and terms.last_place between scopes.scope_from and scopes.first_place - 1
            ) as precedes_{{ kind }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from terms
    left join scopes on {{ same_sentence('terms', 'scopes') }}
    group by
        terms.patient_id, terms.note_id, terms.paragraph_number, terms.sentence_number,
        terms.first_place, terms.snomed_id, terms.ingredient, terms.drug_group, terms.section,
        terms.is_taken
)

select
    patient_id,
    note_id,
    row_number() over (
        partition by patient_id, note_id order by paragraph_number, sentence_number, first_place
    ) as mention_number,
    paragraph_number,
    sentence_number,
    snomed_id,
    ingredient,
    drug_group,
    case
        when precedes_negated or (follows_negated and precedes_present is not true) then 'negated'
        when follows_family or precedes_family or section = 'family' then 'family'
        when
            snomed_id is null
            and (follows_allergy or precedes_allergy or (section = 'allergy' and not is_taken))
            then 'allergy'
        when follows_possible or precedes_possible or section = 'possible' then 'possible'
        when follows_historical or precedes_historical or section = 'historical' then 'historical'
        else 'present'
    end as assertion
from covered
