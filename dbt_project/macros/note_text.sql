{# Cutting note text into paragraphs, sentences and words. These patterns are fixed: no term enters one. #}

{#
    The list of a note's paragraphs, in lower case. A line as long as a wrapped one ends in a form
    feed, and any other in a line feed.
#}
{% macro note_paragraphs(text) -%}
    {{ return(adapter.dispatch('note_paragraphs', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__note_paragraphs(text) -%}
    {%- set lines -%}
        string_split(replace(replace(lower(strip_accents({{ text }})), e'\r\n', e'\n'), e'\r', e'\n'), e'\n')
    {%- endset -%}
    {%- set joined -%}
        array_to_string(list_transform({{ lines }}, lambda line:
            case when ascii(ltrim(line)) < 58 then regexp_replace(line, '^\s*\d\d?[.)]\s', '- ') else line end
            || case when length(line) between 50 and 100 then e'\f' else e'\n' end
        ), '')
    {%- endset -%}
    {#- Neither an abbreviation's full stop nor the blank line below a header ends anything. -#}
    {%- set mended -%}
        regexp_replace({{ joined }},
            '\b(dr|mrs?|st|vs|approx|incl|pulm|e\.g|i\.e|p\.o|i\.v)\.( )|\b([a-z])\.(\s*(?:dif|coli\b|pylori|aureus|fib\b))|\b(hx|neg)\.( of | for )|(:|\bhistory|\ballergies) *(\n)\s+',
            '\1\2\3\5 \4\6\7\8', 'g')
    {%- endset -%}
    regexp_split_to_array({{ mended }}, '[\n\f][ \t]*[\n\f]\s*')
{%- endmacro %}


{#
    The list of a paragraph's sentences. Work on a sentence grows with the square of its length, so
    one without an end is cut between words every 2,000 characters.
#}
{% macro note_sentences(paragraph) -%}
    {{ return(adapter.dispatch('note_sentences', 'wardcast')(paragraph)) }}
{%- endmacro %}

{% macro default__note_sentences(paragraph) -%}
    {%- set sentences -%}regexp_split_to_array({{ paragraph }}, '[.!]["'')]*\s+'){%- endset -%}
    case
        when strlen({{ paragraph }}) <= 2000 then {{ sentences }}
        else flatten(list_transform({{ sentences }}, lambda one: case
            when strlen(one) <= 2000 then [one]
            else list_transform(range(0, length(one), 2000), lambda place: one[
                place + 1 + if(place = 0, 0, strpos(substring(one, place + 1, 50), ' ')):
                place + 2000 + strpos(substring(one, place + 2001, 50), ' ')
            ])
        end))
    end
{%- endmacro %}


{# Words and signs one space apart. Hyphens, full stops and quotation marks only separate. #}
{% macro spaced_words(text) -%}
    {{ return(adapter.dispatch('spaced_words', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__spaced_words(text) -%}
    {%- set separators = '\\pC\\p{Pd}._"\'\'‘’“”`' -%}
    {#- Most sentences are plain words, and need none of the slow replacements. #}
    case
        when regexp_full_match({{ text }}, '[a-z0-9]+((, |[ -])[a-z0-9]+)*\.?')
            then replace(replace(replace({{ text }}, ',', ' ,'), '-', ' '), '.', '')
        else trim(regexp_replace(
            regexp_replace({{ text }}, '[^\pL\pN\pZ{{ separators }}]', ' \0 ', 'g'),
            '[\pZ{{ separators }}]{2,}|[{{ separators }}]|[^\PZ ]', ' ', 'g'
        ))
    end
{%- endmacro %}


{# A dictionary's entry in the form that it has in a sentence. #}
{% macro as_phrase(entry) -%}
    {{ return(adapter.dispatch('as_phrase', 'wardcast')(entry)) }}
{%- endmacro %}

{% macro default__as_phrase(entry) -%}
    {{ wardcast.spaced_words('lower(strip_accents(' ~ entry ~ '))') }}
{%- endmacro %}


{#
    A sentence with a pilcrow at each break between items: before a bullet or a label, at a full
    stop that lacks its space, and after a short line that does not end in mid-phrase.
#}
{% macro with_item_breaks(sentence) -%}
    {{ return(adapter.dispatch('with_item_breaks', 'wardcast')(sentence)) }}
{%- endmacro %}

{% macro default__with_item_breaks(sentence) -%}
    replace(regexp_replace(
        regexp_replace({{ sentence }},
            '[\n\f]\s*([-*•#]|[a-z0-9/]+(?: [a-z0-9/]+){0,3}:)|([a-z]{2})\.([a-z]{2})', '\2¶\1\3', 'g'),
        '(,|\b(?:of|or|nor|and|for|to|with|without|any|the|an?|not|denies|denied|has|had|have|is|was|in|out|(?:has|had|is|are|was|were|with) no))[ \t]*\n',
        '\1 ', 'g'
    ), e'\n', '¶')
{%- endmacro %}


{% macro word_list(spaced) -%}
    {{ return(adapter.dispatch('word_list', 'wardcast')(spaced)) }}
{%- endmacro %}

{% macro default__word_list(spaced) -%}
    string_split({{ spaced }}, ' ')
{%- endmacro %}


{# In a select list: one row per item, as the columns NAME and NAME_number, counted from 1. #}
{% macro numbered(items, name) -%}
    {{ return(adapter.dispatch('numbered', 'wardcast')(items, name)) }}
{%- endmacro %}

{% macro default__numbered(items, name) -%}
    unnest({{ items }}) as {{ name }}, generate_subscripts({{ items }}, 1) as {{ name }}_number
{%- endmacro %}


{# In a select list: one row per pair of items at the same place in two lists. #}
{% macro side_by_side(items, name, other_items, other_name) -%}
    {{ return(adapter.dispatch('side_by_side', 'wardcast')(items, name, other_items, other_name)) }}
{%- endmacro %}

{% macro default__side_by_side(items, name, other_items, other_name) -%}
    unnest({{ items }}) as {{ name }}, unnest({{ other_items }}) as {{ other_name }}
{%- endmacro %}


{# The word at a place, counted from 1. Empty past the end. #}
{% macro word_at(words, place) -%}
    {{ return(adapter.dispatch('word_at', 'wardcast')(words, place)) }}
{%- endmacro %}

{% macro default__word_at(words, place) -%}
    coalesce({{ words }}[{{ place }}], '')
{%- endmacro %}


{# The words from one place to another, both included, one space apart. Short runs avoid a slow slice. #}
{% macro words_between(words, first, last) -%}
    {{ return(adapter.dispatch('words_between', 'wardcast')(words, first, last)) }}
{%- endmacro %}

{% macro default__words_between(words, first, last) -%}
    case
        when {{ first }} = {{ last }} then {{ words }}[{{ first }}]
        when {{ last }} - {{ first }} < 3 then concat_ws(' ',
            {{ words }}[{{ first }}],
            case when {{ last }} - {{ first }} = 2 then {{ words }}[{{ first }} + 1] end,
            {{ words }}[{{ last }}]
        )
        else array_to_string({{ words }}[{{ first }}:{{ last }}], ' ')
    end
{%- endmacro %}
