-- One row per term, cue, section header and item break in the sentences worth reading.
with broken as (
    select
        *,
        {{ with_item_breaks('sentence') }} as items
    from {{ ref('int_note_sentences') }}
),

itemised as (
    select
        *,
        {{ spaced_words('items') }} as spaced
    from broken
),

-- A break takes no place of its own, so that a term is found even if its line was cut short.
-- In `marked_words` it is attached to the word that follows.
worded as (
    select
        patient_id,
        note_id,
        paragraph_number,
        sentence_number,
        {{ word_list("replace(spaced || ' ', '¶ ', '')") }} as words,
        {{ word_list("replace(spaced || ' ', '¶ ', '¶')") }} as marked_words,
        contains(spaced, '¶') as has_breaks
    from itemised
),

candidates as (
    select
        patient_id,
        note_id,
        paragraph_number,
        sentence_number,
        phrase,
        first_word,
        last_word,
        words_before,
        words_after,
        first_word = 1
        or left({{ word_at('marked_words', 'first_word') }}, 1) = '¶'
            as starts_item,
        left({{ word_at('marked_words', 'last_word + 1') }}, 1) as next_sign,
        left({{ word_at('marked_words', 'last_word + 2') }}, 1) as later_sign
    from {{ candidate_phrases('worded', ref('int_note_phrases')) }}
),

found as (
    select
        candidates.*,
        phrases.is_term or coalesce(phrases.before_kind, phrases.after_kind) is not null
            as is_term_or_cue,
        case
            when
                candidates.next_sign = ':'
                or (candidates.starts_item and candidates.next_sign in ('¶', ''))
                then phrases.section
        end as opened_section
    from candidates
    inner join {{ ref('int_note_phrases') }} as phrases
        on
            candidates.phrase = phrases.phrase
            and candidates.words_before = phrases.words_before
            and candidates.words_after = phrases.words_after
    where not phrases.must_close or candidates.next_sign in ('', '¶', ',', ';', ')', '(')
),

each_marked_word as (
    select
        patient_id,
        note_id,
        paragraph_number,
        sentence_number,
        {{ numbered('marked_words', 'word') }}
    from worded
    where has_breaks
)

select
    patient_id,
    note_id,
    paragraph_number,
    sentence_number,
    -- Words stand at even places, and breaks at the odd places between them.
    2 * first_word as first_place,
    2 * last_word as last_place,
    phrase,
    opened_section,
    next_sign = ':' and later_sign = '¶' as heads_list
from found
where is_term_or_cue or opened_section is not null
union all
select
    patient_id,
    note_id,
    paragraph_number,
    sentence_number,
    2 * word_number - 1 as first_place,
    2 * word_number - 1 as last_place,
    null as phrase,
    null as opened_section,
    false as heads_list
from each_marked_word
where left(word, 1) = '¶'
