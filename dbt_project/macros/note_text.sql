{# Cutting note text into paragraphs, sentences and words. These patterns are fixed: no term enters one. #}

{#
    The list of a note's paragraphs, in lower case. A line as long as a wrapped one ends in a form
    feed, and any other in a line feed.
#}
{% macro note_paragraphs(text) -%}
    {%- set unified = 'replace(replace(' ~ bare(text) ~ ', chr(13) || chr(10), chr(10)), chr(13), chr(10))' -%}
    {%- set ended_line -%}
        case when ascii(ltrim(line)) < 58 then {{ replace_matches('line', '^\\s*\\d\\d?[.)]\\s', '- ') }} else line end
        || case when length(line) between 50 and 100 then chr(12) else chr(10) end
    {%- endset -%}
    {%- set lines = joined(for_each(split_at(unified, 'chr(10)'), 'line', ended_line), "''") -%}
    {#- Neither an abbreviation's full stop nor the blank line below a header ends anything. -#}
    {%- set false_ends -%}
        \b(dr|mrs?|st|vs|approx|incl|pulm|e\.g|i\.e|p\.o|i\.v)\.( )|\b([a-z])\.(\s*(?:dif|coli\b|pylori|aureus|fib\b))|\b(hx|neg)\.( of | for )|(:|\bhistory|\ballergies) *(\n)\s+
    {%- endset -%}
    {%- set mended = replace_matches(lines, false_ends, '\\1\\2\\3\\5 \\4\\6\\7\\8') -%}
    {{ split_at_matches(mended, '[\\n\\f][ \\t]*[\\n\\f]\\s*') }}
{%- endmacro %}


{#
    The list of a paragraph's sentences. Work on a sentence grows with the square of its length, so
    one without an end is cut between words every 2,000 characters.
#}
{% macro note_sentences(paragraph) -%}
    {%- set sentences = split_at_matches(paragraph, '[.!]["\')]*\\s+') -%}
    {{ return(adapter.dispatch('cut_short', 'wardcast')(paragraph, sentences, 2000)) }}
{%- endmacro %}

{% macro default__cut_short(text, sentences, longest) -%}
    case
        when strlen({{ text }}) <= {{ longest }} then {{ sentences }}
        else flatten(list_transform({{ sentences }}, lambda one: case
            when strlen(one) <= {{ longest }} then [one]
            else list_transform(range(0, length(one), {{ longest }}), lambda place: one[
                place + 1 + if(place = 0, 0, strpos(substring(one, place + 1, 50), ' ')):
                place + {{ longest }} + strpos(substring(one, place + {{ longest + 1 }}, 50), ' ')
            ])
        end))
    end
{%- endmacro %}


{# Words and signs one space apart. Hyphens, full stops and quotation marks only separate. #}
{% macro spaced_words(text) -%}
    {{ return(adapter.dispatch('spaced_words', 'wardcast')(text)) }}
{%- endmacro %}

{# Most sentences are plain words, and need none of the slow replacements. #}
{% macro default__spaced_words(text) -%}
    case
        when regexp_full_match({{ text }}, '[a-z0-9]+((, |[ -])[a-z0-9]+)*\.?')
            then replace(replace(replace({{ text }}, ',', ' ,'), '-', ' '), '.', '')
        else {{ wardcast.spaced_by_pattern(text) }}
    end
{%- endmacro %}

{% macro spaced_by_pattern(text) -%}
    {%- set separators = '\\pC\\p{Pd}._"\'‘’“”`' -%}
    {%- set signs_apart = replace_matches(text, '[^\\pL\\pN\\pZ' ~ separators ~ ']', ' \\0 ') -%}
    trim({{ replace_matches(signs_apart, '[\\pZ' ~ separators ~ ']{2,}|[' ~ separators ~ ']|[^\\PZ ]', ' ') }})
{%- endmacro %}


{# A dictionary's entry in the form that it has in a sentence. #}
{% macro as_phrase(entry) -%}
    {{ spaced_words(bare(entry)) }}
{%- endmacro %}


{#
    A sentence with a pilcrow at each break between items: before a bullet or a label, at a full
    stop that lacks its space, and after a short line that does not end in mid-phrase.
#}
{% macro with_item_breaks(sentence) -%}
    {%- set item_start -%}
        [\n\f]\s*([-*•#]|[a-z0-9/]+(?: [a-z0-9/]+){0,3}:)|([a-z]{2})\.([a-z]{2})
    {%- endset -%}
    {%- set mid_phrase -%}
        (,|\b(?:of|or|nor|and|for|to|with|without|any|the|an?|not|denies|denied|has|had|have|is|was|in|out|(?:has|had|is|are|was|were|with) no))[ \t]*\n
    {%- endset -%}
    {%- set itemised = replace_matches(sentence, item_start, '\\2¶\\1\\3') -%}
    replace({{ replace_matches(itemised, mid_phrase, '\\1 ') }}, chr(10), '¶')
{%- endmacro %}


{% macro word_list(spaced) -%}
    {{ split_at(spaced, "' '") }}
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
