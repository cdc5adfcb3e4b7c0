{# A file of the MIMIC release that this site reads. #}
{% macro mimic(table) %}
    {{ return(source('mimic3' if setting('source') == 'mimic3' else 'mimic4', table)) }}
{% endmacro %}


{% macro is_mimic() %}
    {{ return(setting('source') in ('mimic3', 'mimic4')) }}
{% endmacro %}


{# MIMIC writes a date without a time as midnight. #}
{% macro mimic_is_date(moment) -%}
    {{ moment }} = date_trunc('day', {{ moment }})
{%- endmacro %}


{# The result that a laboratory's words give. Only their start is read: the rest is advice. #}
{% macro mimic_verdict(text) -%}
    {%- set words = "replace(" ~ plain_words(text) ~ ", 'feces ', '') || ' '" -%}
    {%- set openings = {
        'positive': ['positive', 'pos', 'detected'],
        'negative': ['negative', 'neg', 'not detected', 'no'],
        'cancelled': ['indeterminate', 'invalid', 'uninterpretable', 'unable', 'error'],
    } -%}
    case
        {%- for verdict, starts in openings.items() %}{% for start in starts %}
        when {{ words }} like '{{ start }} %' then '{{ verdict }}'
        {%- endfor %}{% endfor %}
        when lower({{ text }}) like '%cancel%' then 'cancelled'
    end
{%- endmacro %}


{# A subquery: each `name` in `names` that holds a phrase of the dictionary, with its `test`. #}
{% macro mimic_test_kinds(names) -%}
    (
        select name, test
        from (
            select
                names.name,
                tests.test,
                row_number() over (
                    partition by names.name order by tests.priority, tests.phrase
                ) as place
            from (select distinct name from {{ names }}) as names
            inner join {{ source('dictionaries', 'mimic_tests') }} as tests
                on contains(lower(names.name), lower(tests.phrase))
        ) as matches
        where place = 1
    )
{%- endmacro %}


{#
    When a discharge summary could be read. It tells how the stay ended, yet is dated to the start
    of the last day or earlier.
#}
{% macro mimic_summary_available_at(written_at, stored_at, discharged_at) -%}
    case
        when {{ stored_at }} is not null then greatest({{ stored_at }}, {{ discharged_at }})
        else {{ add_hours(
            'greatest(' ~ add_hours(written_at, 24) ~ ', ' ~ discharged_at ~ ')',
            setting('note_delay_hours')
        ) }}
    end
{%- endmacro %}


{# A subquery: each patient's ethnicity at the first admission, the one that every score may see. #}
{% macro mimic_ethnicities(column) -%}
    (
        select subject_id, ethnicity
        from (
            select
                subject_id,
                {{ column }} as ethnicity,
                row_number() over (partition by subject_id order by admittime, hadm_id) as place
            from {{ mimic('admissions') }}
        ) as admissions
        where place = 1
    )
{%- endmacro %}
