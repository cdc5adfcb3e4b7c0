-- One row per mention of a condition or a drug, with what its sentence and section say of it.
{% set sentence = 'patient_id, note_id, paragraph_number, sentence_number' %}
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
        marks.last_place + 2 * phrases.before_reach as reaches_to,
        marks.first_place - 2 * phrases.after_reach as reaches_from,
        phrases.before_passes_lists,
        phrases.after_passes_lists
    from {{ ref('int_note_marks') }} as marks
    left join {{ ref('int_note_phrases') }} as phrases on marks.phrase = phrases.phrase
),

-- A phrase within a longer one means nothing: "diabetes" in "diabetes insipidus", "no" in "no
-- change". A term within a cue or a header still counts.
whole as (
    select *
    from marks
    window earlier as (
        partition by {{ sentence }} order by first_place asc, last_place desc
        rows between unbounded preceding and 1 preceding
    )
    qualify last_place > coalesce(case
        when is_term then max(case when is_term then last_place end) over earlier
        else max(last_place) over earlier
    end, 0)
),

-- Where each cue's scope would end, by the nearest terminator of each strength.
bounded as (
    select
        *,
        min(case
            when before_kind in ('stop', 'patient') or opened_section is not null then first_place
        end) over later as next_stop,
        min(case when before_kind = 'break' then first_place end) over later as next_break,
        min(case when before_kind in ('present', 'taken') then first_place end)
            over later as next_present,
        min(case when before_kind = 'joint' then first_place end) over later as next_joint,
        min(case when phrase = ')' then first_place end) over later as next_bracket,
        max(case when phrase = '(' then first_place end) over earlier
        > coalesce(max(case when phrase = ')' then first_place end) over earlier, 0) as is_aside,
        max(case
            when after_kind in ('stop', 'patient', 'break') or before_kind = 'negated'
                then last_place
        end) over earlier as last_stop,
        max(case when after_kind = 'joint' then last_place end) over earlier as last_joint,
        -- In "lives with her son" and "per his wife", the relative is not the one who is ill.
        max(case when before_kind = 'informant' then reaches_to end) over earlier
        >= first_place as is_informant
    from whole
    window
        earlier as (
            partition by {{ sentence }} order by first_place
            rows between unbounded preceding and 1 preceding
        ),
        later as (
            partition by {{ sentence }} order by first_place desc
            rows between unbounded preceding and 1 preceding
        )
),

scoped as (
    select
        *,
        case
            when before_kind = 'family' and is_informant then 0
            else least(
                reaches_to,
                next_stop,
                case when not heads_list then next_break end,
                case when before_kind <> 'family' then next_present end,
                case when not before_passes_lists then next_joint end,
                case when is_aside then next_bracket end
            )
        end as scope_to,
        greatest(
            reaches_from, last_stop + 1, case when not after_passes_lists then last_joint + 1 end
        ) as scope_from
    from bounded
),

covered as (
    select
        *,
        {% for kind in kinds %}
            max(case when before_kind = '{{ kind }}' then scope_to end) over earlier
            >= first_place as follows_{{ kind }},
        {% endfor %}
        {% for kind in kinds + ['present'] %}
            min(case when after_kind = '{{ kind }}' then scope_from end) over later
            <= last_place as precedes_{{ kind }},
        {% endfor %}
        last_value(
            coalesce(opened_section, case when before_kind = 'patient' then 'other' end)
            ignore nulls
        ) over so_far as section,
        last_value(
            case when opened_section is not null then false when before_kind = 'taken' then true end
            ignore nulls
        ) over so_far as is_taken
    from scoped
    window
        so_far as (
            partition by patient_id, note_id, paragraph_number
            order by sentence_number, first_place
            rows between unbounded preceding and current row
        ),
        earlier as (
            partition by {{ sentence }} order by first_place
            rows between unbounded preceding and 1 preceding
        ),
        later as (
            partition by {{ sentence }} order by first_place desc
            rows between unbounded preceding and 1 preceding
        )
    qualify is_term
),

-- Of two terms that share only some words, the longer counts, or else the first.
longest as (
    select *
    from covered
    window in_order as (partition by {{ sentence }} order by first_place)
    qualify not coalesce(
        (
            lag(last_place) over in_order >= first_place
            and lag(last_place - first_place) over in_order >= last_place - first_place
        )
        or (
            lead(first_place) over in_order <= last_place
            and lead(last_place - first_place) over in_order > last_place - first_place
        ),
        false
    )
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
from longest
where coalesce(snomed_id, ingredient, drug_group) is not null
