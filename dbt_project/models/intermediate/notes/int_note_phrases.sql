-- One row per phrase to look for in notes, with all that it means: term, cue and section header.
{% do check_note_dictionaries() %}
with spellings as (
    select
        1 as precedence,
        term,
        snomed_id,
        cast(null as string) as ingredient,
        lower(drug_group) as drug_group
    from {{ source('dictionaries', 'note_terms') }}
    union all
    select
        2 as precedence,
        name as term,
        snomed_id,
        null as ingredient,
        null as drug_group
    from {{ source('dictionaries', 'note_concepts') }}
    where name is not null
    union all
    select
        3 as precedence,
        names.term,
        null as snomed_id,
        lower(drugs.ingredient) as ingredient,
        null as drug_group
    from (
        select
            name as term,
            ingredient
        from {{ source('dictionaries', 'drug_names') }}
        union all
        select
            ingredient as term,
            ingredient
        from {{ source('dictionaries', 'drugs') }}
    ) as names
    inner join {{ source('dictionaries', 'drugs') }} as drugs
        on lower(names.ingredient) = lower(drugs.ingredient)
    -- The class "other" holds salts and diluents, such as glucose, that notes name as lab results.
    where drugs.drug_class is distinct from 'other'
    union all
    select
        4 as precedence,
        term,
        snomed_id,
        null as ingredient,
        null as drug_group
    from {{ source('snomed', 'snomed_release') }}
    -- Short synonyms are abbreviations that, in any letter case, are often words too: ALL, CAP.
    where
        length(term) > 4
        and snomed_id in (select known.snomed_id from {{ ref('int_note_concepts') }} as known)
),

phrased as (
    select
        *,
        {{ as_phrase('term') }} as phrase
    from spellings
),

ranked as (
    select
        *,
        row_number() over (
            partition by phrase
            order by precedence, snomed_id nulls last, ingredient nulls last, drug_group nulls last
        ) as place
    from phrased
),

terms as (
    select *
    from ranked
    where place = 1
),

cue_rows as (
    select
        {{ as_phrase('cue') }} as phrase,
        lower(side) as side,
        lower(kind) as kind,
        coalesce(reach, 0) as reach,
        coalesce(passes_lists, false) as passes_lists,
        coalesce(must_close, false) as must_close
    from {{ source('dictionaries', 'note_cues') }}
),

cues as (
    select
        phrase,
        {% for side in ['before', 'after'] %}
            max(case when side in ('{{ side }}', 'both') then kind end) as {{ side }}_kind,
            max(case when side in ('{{ side }}', 'both') then reach end) as {{ side }}_reach,
            bool_or(side in ('{{ side }}', 'both') and passes_lists) as {{ side }}_passes_lists,
        {% endfor %}
        bool_or(must_close) as must_close
    from cue_rows
    group by phrase
),

headers as (
    select
        {{ as_phrase('header') }} as phrase,
        max(lower(section)) as section
    from {{ source('dictionaries', 'note_sections') }}
    group by phrase
),

phrases as (
    select
        phrase,
        {{ word_list('phrase') }} as words
    from (
        select phrase from terms
        union
        select phrase from cues
        union
        select phrase from headers
    ) as entries
    where phrase <> ''
),

each_word as (
    select
        phrase,
        words,
        {{ numbered('words', 'word') }}
    from phrases
),

-- A phrase's longest word is likely to be its rarest in a note.
anchors as (
    select
        phrase,
        word as anchor,
        {{ word_at('words', 'word_number + 1') }} as next_word,
        case when word_number > 1 then {{ word_at('words', 'word_number - 1') }} end as prior_word,
        word_number - 1 as words_before,
        count(*) over (partition by phrase) - word_number as words_after,
        row_number() over (partition by phrase order by length(word) desc, word_number asc) as place
    from each_word
)

select
    anchors.phrase,
    anchors.anchor,
    anchors.next_word,
    anchors.prior_word,
    anchors.words_before,
    anchors.words_after,
    terms.phrase is not null as is_term,
    terms.snomed_id,
    terms.ingredient,
    terms.drug_group,
    headers.section,
    cues.before_kind,
    cues.before_reach,
    cues.before_passes_lists,
    cues.after_kind,
    cues.after_reach,
    cues.after_passes_lists,
    coalesce(cues.must_close, false) as must_close
from anchors
left join terms on anchors.phrase = terms.phrase
left join cues on anchors.phrase = cues.phrase
left join headers on anchors.phrase = headers.phrase
where anchors.place = 1
