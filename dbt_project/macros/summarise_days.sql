{#
    A table with one row per series and day, from readings with series, day, known_at,
    observed_at and value. Changes are those within the day; a direction is the sign of a change
    that is not zero, and a turn is a direction unlike the one before.
#}
{% macro summarise_days(readings) -%}
    {{ return(adapter.dispatch('summarise_days', 'wardcast')(readings)) }}
{%- endmacro %}

{# Sorting each day's short list takes half the time of windows over all the readings. #}
{% macro default__summarise_days(readings) -%}
    (
        with listed as (
            select
                series,
                day,
                list_sort(list(row(known_at, observed_at, value))) as in_order
            from {{ readings }}
            group by series, day
        ),

        unpacked as (
            select
                series,
                day,
                [reading[1] for reading in in_order] as times,
                [reading[3] for reading in in_order] as numbers
            from listed
        ),

        rounded as (
            select
                *,
                list_min(numbers) as min_value,
                list_max(numbers) as max_value,
                [{{ wardcast.exact('number') }} for number in numbers] as amounts
            from unpacked
        ),

        changed as (
            select
                *,
                list_filter(
                    list_transform(amounts, lambda amount, i: amount - amounts[i - 1]),
                    lambda change: change <> 0
                ) as changes
            from rounded
        )

        select
            series,
            day,
            len(amounts) as readings,
            list_sum(amounts) as total,
            min_value,
            max_value,
            times[1] as first_at,
            times[-1] as last_at,
            times[list_position(numbers, min_value)] as min_at,
            times[list_position(numbers, max_value)] as max_at,
            amounts[1] as first_amount,
            amounts[-1] as last_amount,
            sign(changes[1]) as first_direction,
            sign(changes[-1]) as last_direction,
            coalesce(list_sum([abs(change) for change in changes]), 0) as total_change,
            len(list_filter(changes, lambda change: change > 0)) as increases,
            len(list_filter(changes, lambda change: change < 0)) as decreases,
            len(list_filter(changes, lambda change, i: (change > 0) <> (changes[i - 1] > 0)))
                as turns
        from changed
    )
{%- endmacro %}
