{#
    A subquery: the rows of `sentences`, once for each run of their `words` that may be one of
    `phrases`, as phrase, first_word, last_word and words_before (its anchor). Each word is looked
    up once among the anchors, and its neighbours are read only if it is one, so more phrases cost
    next to nothing.
#}
{% macro candidate_phrases(sentences, phrases) -%}
(
    with each_word as (
        select *, {{ numbered('words', 'word') }} from {{ sentences }}
    ),

    {#- A plain join could put every word in a hash table, for the engine underrates their number. #}
    anchored as (
        select * from each_word where (word in (select anchor from {{ phrases }})) is true
    ),

    {#- Most anchors stand beside the wrong words. The word after decides, or else the one before. #}
    paired as (
        select *
        from anchored
        where
            word in (select phrase from {{ phrases }})
            or word || ' ' || {{ word_at('words', 'word_number + 1') }}
            in (select anchor || ' ' || next_word from {{ phrases }} where words_after > 0)
            or {{ word_at('words', 'word_number - 1') }} || ' ' || word
            in (select prior_word || ' ' || anchor from {{ phrases }} where words_after = 0 and words_before > 0)
    ),

    {#- One row per anchor: a join that multiplies rows with lists in them is slow. #}
    anchors as (
        select anchor, array_agg(words_before) as befores, array_agg(words_after) as afters
        from (select distinct anchor, words_before, words_after from {{ phrases }}) as shapes
        group by anchor
    ),

    shaped as (
        select paired.*, {{ side_by_side('befores', 'words_before', 'afters', 'words_after') }}
        from paired
        inner join anchors on paired.word = anchors.anchor
    ),

    spans as (
        select *, word_number - words_before as first_word, word_number + words_after as last_word
        from shaped
        where word_number > words_before
    )

    select *, {{ words_between('words', 'first_word', 'last_word') }} as phrase from spans
)
{%- endmacro %}


{# The names of the history flags, from the dictionary note_features. #}
{% macro note_features() %}
    {%- set dictionary = source('dictionaries', 'note_features') -%}
    {%- if not execute -%}{{ return([]) }}{%- endif -%}
    {%- set names = run_query('select distinct feature from ' ~ dictionary ~ ' order by 1').columns[0].values() -%}
    {%- for name in names if not modules.re.fullmatch('history_of_[a-z0-9_]+', name) -%}
        {{ exceptions.raise_compiler_error(
            'dictionaries/note_features.csv has the feature ' ~ tojson(name) ~ '. Rename it to '
            ~ 'history_of_ followed by lower-case letters, digits and underscores.'
        ) }}
    {%- endfor -%}
    {{ return(names | list) }}
{% endmacro %}


{# Stop at a word that the dictionaries do not define, which would otherwise be ignored in silence. #}
{% macro check_note_dictionaries() %}
    {%- set groups = wardcast.drug_groups() | list -%}
    {%- for table, column, allowed in [
        ('note_cues', 'side', ['before', 'after', 'both']),
        ('note_cues', 'kind', ['negated', 'possible', 'historical', 'family', 'allergy', 'present',
            'taken', 'stop', 'patient', 'joint', 'informant', 'ignore']),
        ('note_sections', 'section', ['family', 'allergy', 'possible', 'historical', 'other']),
        ('note_terms', 'drug_group', groups),
        ('note_features', 'drug_group', groups),
    ] -%}
        {%- set query = 'select distinct lower(' ~ column ~ ') from ' ~ source('dictionaries', table) -%}
        {%- for row in (run_query(query) if execute else []) if row[0] and row[0] not in allowed -%}
            {{ exceptions.raise_compiler_error(
                'dictionaries/' ~ table ~ '.csv has the ' ~ column ~ ' ' ~ tojson(row[0])
                ~ '. Use one of ' ~ allowed | join(', ') ~ '.'
            ) }}
        {%- endfor -%}
    {%- endfor -%}
{% endmacro %}


{% macro same_sentence(one, other) -%}
    {%- for column in ['patient_id', 'note_id', 'paragraph_number', 'sentence_number'] -%}
        {{ ' and ' if not loop.first }}{{ one }}.{{ column }} = {{ other }}.{{ column }}
    {%- endfor -%}
{%- endmacro %}
