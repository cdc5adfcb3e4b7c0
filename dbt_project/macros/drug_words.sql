{# Text as its runs of letters and of digits, in lower case without accents, one space apart. #}
{% macro plain_words(text) -%}
    {{ return(adapter.dispatch('plain_words', 'wardcast')(text)) }}
{%- endmacro %}

{% macro default__plain_words(text) -%}
    array_to_string(regexp_extract_all({{ wardcast.bare(text) }}, '\pL+|\pN+'), ' ')
{%- endmacro %}


{#
    A subquery: the rows of `terms` (term, ...) that stand as whole words in each row of `texts`
    (text), less those that lie within a longer one. Terms are compared as text, never as patterns,
    and are looked up by their first word, so a larger dictionary costs nothing.
#}
{% macro whole_word_matches(texts, terms) -%}
(
    with spaced as (
        select text, ' ' || {{ plain_words('left(text, 500)') }} || ' ' as words from {{ texts }}
    ),

    places as (
        select *, {{ series(1, 'length(words) - 1') }} as place from spaced
    ),

    tails as (
        select text, place, substring(words, place + 1) as tail
        from places
        where substring(words, place, 1) = ' '
    ),

    wanted as (
        select *, {{ plain_words('term') }} || ' ' as words from {{ terms }}
    ),

    found as (
        select tails.text, tails.place, tails.place + length(wanted.words) as end_place, wanted.*
        from tails
        inner join wanted
            on split_part(tails.tail, ' ', 1) = split_part(wanted.words, ' ', 1)
            and left(tails.tail, length(wanted.words)) = wanted.words
        where wanted.words <> ' '
    )

    select * from found
    where not exists (
        select 1 from found as longer
        where longer.text = found.text
            and longer.place <= found.place
            and longer.end_place >= found.end_place
            and length(longer.words) > length(found.words)
    )
)
{%- endmacro %}


{# Aggregate: the kind of route that several words give together. "IV lock" is local, "PO/IV" parenteral. #}
{% macro route_kind(kind) -%}
    case max(case {{ kind }} when 'local' then 3 when 'parenteral' then 2 when 'enteral' then 1 end)
        when 3 then 'local' when 2 then 'parenteral' when 1 then 'enteral'
    end
{%- endmacro %}
