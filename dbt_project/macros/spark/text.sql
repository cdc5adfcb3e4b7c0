{# Spark's forms of the macros for text and lists. #}

{# Spark cannot decompose a letter, so those of Latin, Greek and Cyrillic script are listed. #}
{% macro spark__bare(text) -%}
    {%- set accented = {
        'a': 'àáâãäåāăąǎǟǡǻȁȃȧḁạảấầẩẫậắằẳẵặ', 'b': 'ḃḅḇ', 'c': 'çćĉċčḉ', 'd': 'ďḋḍḏḑḓ',
        'e': 'èéêëēĕėęěȅȇȩḕḗḙḛḝẹẻẽếềểễệ', 'f': 'ḟ', 'g': 'ĝğġģǧǵḡ', 'h': 'ĥȟḣḥḧḩḫẖ',
        'i': 'ìíîïĩīĭįǐȉȋḭḯỉị', 'j': 'ĵǰ', 'k': 'ķǩḱḳḵ', 'l': 'ĺļľḷḹḻḽ', 'm': 'ḿṁṃ', 'n': 'ñńņňǹṅṇṉṋ',
        'o': 'òóôõöōŏőơǒǫǭȍȏȫȭȯȱṍṏṑṓọỏốồổỗộớờởỡợ', 'p': 'ṕṗ', 'r': 'ŕŗřȑȓṙṛṝṟ', 's': 'śŝşšșṡṣṥṧṩ',
        't': 'ţťțṫṭṯṱẗ', 'u': 'ùúûüũūŭůűųưǔǖǘǚǜȕȗṳṵṷṹṻụủứừửữự', 'v': 'ṽṿ', 'w': 'ŵẁẃẅẇẉẘ', 'x': 'ẋẍ',
        'y': 'ýÿŷȳẏẙỳỵỷỹ', 'z': 'źżžẑẓẕ', 'æ': 'ǣǽ', 'ø': 'ǿ', 'ſ': 'ẛ', 'ʒ': 'ǯ',
        'α': 'ά', 'ε': 'έ', 'η': 'ή', 'ι': 'ΐίϊ', 'ο': 'ό', 'υ': 'ΰϋύ', 'ω': 'ώ',
        'а': 'ӑӓ', 'г': 'ѓ', 'е': 'ѐёӗ', 'ж': 'ӂӝ', 'з': 'ӟ', 'и': 'йѝӣӥ', 'к': 'ќ', 'о': 'ӧ',
        'у': 'ўӯӱӳ', 'ч': 'ӵ', 'ы': 'ӹ', 'э': 'ӭ', 'і': 'ї', 'ѵ': 'ѷ', 'ә': 'ӛ', 'ө': 'ӫ',
    } -%}
    translate(
        regexp_replace(lower({{ text }}), r'\pM', ''),
        '{{ accented.values() | join }}',
        '{% for letter, forms in accented.items() %}{{ letter * forms | length }}{% endfor %}'
    )
{%- endmacro %}


{# To Java a vertical tab is a space too, and a letter of any script is part of a word. #}
{% macro java_pattern(pattern) -%}
    {{ wardcast.literal(
        pattern | replace('\\s', '[ \\t\\n\\f\\r]') | replace('\\b', '(?:(?<!\\w)(?=\\w)|(?<=\\w)(?!\\w))')
    ) }}
{%- endmacro %}


{% macro spark__replace_matches(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ wardcast.java_pattern(pattern) }}, {{ wardcast.literal(replacement | replace('\\', '$')) }})
{%- endmacro %}


{% macro spark__split_at_matches(text, pattern) -%}
    split({{ text }}, {{ wardcast.java_pattern(pattern) }})
{%- endmacro %}


{% macro spark__split_at(text, separator) -%}
    split({{ text }}, {{ separator }})
{%- endmacro %}


{% macro spark__joined(items, separator) -%}
    array_join({{ items }}, {{ separator }})
{%- endmacro %}


{% macro spark__for_each(items, name, expression) -%}
    transform({{ items }}, {{ name }} -> {{ expression }})
{%- endmacro %}


{% macro spark__plain_words(text) -%}
    array_join(regexp_extract_all({{ wardcast.bare(text) }}, r'\pL+|\pN+', 0), ' ')
{%- endmacro %}


{% macro spark__cut_short(text, sentences, longest) -%}
    flatten(transform({{ sentences }}, one -> transform(
        sequence(0, greatest(length(one) - 1, 0), {{ longest }}),
        place -> substring(
            left(one, place + {{ longest }} + instr(substring(one, place + {{ longest + 1 }}, 50), ' ')),
            place + 1 + if(place = 0, 0, instr(substring(one, place + 1, 50), ' '))
        )
    )))
{%- endmacro %}


{# No short cut: Java recurses on each repeat of a group, and a long sentence would exhaust its stack. #}
{% macro spark__spaced_words(text) -%}
    {{ wardcast.spaced_by_pattern(text) }}
{%- endmacro %}


{% macro spark__numbered(items, name) -%}
    inline(transform({{ items }}, (item, place) -> struct(item, cast(place + 1 as bigint))))
        as ({{ name }}, {{ name }}_number)
{%- endmacro %}


{% macro spark__side_by_side(items, name, other_items, other_name) -%}
    inline(arrays_zip({{ items }}, {{ other_items }})) as ({{ name }}, {{ other_name }})
{%- endmacro %}


{% macro spark__word_at(words, place) -%}
    coalesce(get({{ words }}, cast({{ place }} as int) - 1), '')
{%- endmacro %}


{% macro spark__words_between(words, first, last) -%}
    array_join(slice({{ words }}, cast({{ first }} as int), cast({{ last }} - {{ first }} as int) + 1), ' ')
{%- endmacro %}
