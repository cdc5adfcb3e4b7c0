{#
    A subquery: each place (first_word, last_word) where a row of `phrases` stands in the `words` of
    a row of `sentences`, with both rows' columns. A word is looked up once among the phrases'
    longest words, and its neighbours only if it is one, so more phrases cost next to nothing.
#}
{% macro phrases_in(sentences, phrases) -%}
(
    with each_word as (
        select *, {{ numbered('words', 'word') }} from {{ sentences }}
    ),

    shapes as (
        select distinct anchor, words_before, words_after from {{ phrases }}
    ),

    spans as (
        select
            each_word.*,
            each_word.word_number - shapes.words_before as first_word,
            each_word.word_number + shapes.words_after as last_word
        from each_word
        inner join shapes on each_word.word = shapes.anchor
        where each_word.word_number > shapes.words_before
    )

    select spans.*, wanted.*
    from spans
    inner join {{ phrases }} as wanted
        on {{ words_between('spans.words', 'spans.first_word', 'spans.last_word') }} = wanted.phrase
        and spans.word_number - spans.first_word = wanted.words_before
        and spans.last_word - spans.word_number = wanted.words_after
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


{# The groups of drugs that a history flag can stand for, each with its test on the drug dictionary. #}
{% macro note_drug_groups() %}
    {{ return({
        'antibiotic': 'is_antibiotic',
        'high_risk_antibiotic': 'is_high_risk',
        'proton_pump_inhibitor': 'is_proton_pump_inhibitor',
        'h2_antagonist': 'is_h2_antagonist',
    }) }}
{% endmacro %}


{# Stop at a word that the dictionaries do not define, which would otherwise be ignored in silence. #}
{% macro check_note_dictionaries() %}
    {%- set groups = wardcast.note_drug_groups() | list -%}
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
