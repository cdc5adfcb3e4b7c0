-- One row per sentence that holds a term or may hold a section header. Most hold neither.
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
        prior_word,
        next_word,
        words_before,
        words_after,
        is_term
    from {{ ref('int_note_phrases') }}
    where is_term or section is not null
)

select distinct
    patient_id,
    note_id,
    paragraph_number,
    sentence_number,
    sentence
from {{ candidate_phrases('sentences', 'terms_and_headers') }}
where case
    when
        phrase in (
            select sought.phrase from terms_and_headers as sought
            where sought.is_term
        )
        then true
    -- Words such as "history" and "plan" are common, and seldom a header.
    when phrase in (select sought.phrase from terms_and_headers as sought)
        then
            {{ word_at('words', 'last_word + 1') }} = ':'
            or (first_word = 1 and {{ word_at('words', 'last_word + 1') }} = '')
            or contains(sentence, chr(10))
end
