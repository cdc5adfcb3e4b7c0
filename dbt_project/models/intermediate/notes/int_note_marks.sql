-- One row per term, cue, section header and item break in the sentences that hold a term or a
-- header. It keeps places and meanings, and no text.
with notes as (
    select
        patient_id,
        note_id,
        {{ note_paragraphs('text') }} as paragraphs
    from {{ ref('stg_notes') }}
    where set_aside is null
),

each_paragraph as (
    select
        patient_id,
        note_id,
        {{ numbered('paragraphs', 'paragraph') }}
    from notes
),

paragraphs as (
    select
        *,
        {{ note_sentences('paragraph') }} as sentences
    from each_paragraph
),

each_sentence as (
    select
        patient_id,
        note_id,
        paragraph_number,
        {{ numbered('sentences', 'sentence') }}
    from paragraphs
),

sentences as (  -- noqa: ST03
    select
        *,
        {{ word_list(spaced_words('sentence')) }} as words
    from each_sentence
),

terms_and_headers as (  -- noqa: ST03
    select
        phrase,
        anchor,
        words_before,
        words_after
    from {{ ref('int_note_phrases') }}
    where is_term or section is not null
),

wanted as (
    select distinct
        patient_id,
        note_id,
        paragraph_number,
        sentence_number,
        sentence
    from {{ phrases_in('sentences', 'terms_and_headers') }}
),

itemised as (
    select
        *,
        {{ spaced_words(with_item_breaks('sentence')) }} as spaced
    from wanted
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

found as (
    select
        *,
        first_word = 1
        or left({{ words_between('marked_words', 'first_word', 'first_word') }}, 1) = '¶'
            as starts_item,
        left({{ words_between('marked_words', 'last_word + 1', 'last_word + 1') }}, 1) as next_sign,
        left({{ words_between('marked_words', 'last_word + 2', 'last_word + 2') }}, 1) as later_sign
    from {{ phrases_in('worded', ref('int_note_phrases')) }}
),

placed as (
    select
        *,
        case
            when next_sign = ':' or (starts_item and next_sign in ('¶', '')) then section
        end as opened_section
    from found
    where not must_close or next_sign in ('', '¶', ',', ';', ')', '(')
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
from placed
where is_term or opened_section is not null or coalesce(before_kind, after_kind) is not null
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
