{#
    A table with one row per series and day, from readings with series, day, known_at, value,
    `moment` (microseconds into the day) and `delay` (whole seconds since it was observed). They are
    in order of moment, then longest delay, then value. Changes are those within the day; a direction
    is the sign of a change that is not zero, and a turn is a direction unlike the one before.
#}
{% macro summarise_days(readings) -%}
    {{ return(adapter.dispatch('summarise_days', 'wardcast')(readings)) }}
{%- endmacro %}

{#
    Sorting each day's short list of whole numbers takes a third of the time of windows over all the
    readings. A number holds the moment (37 bits), the delay (26) and the value's millionths (64).
#}
{% macro default__summarise_days(readings) -%}
    {%- set longest_delay, zero = 2 ** 26 - 1, 2 ** 60 -%}
    (
        with listed as (
            select
                series,
                day,
                count(*) as readings,
                sum({{ wardcast.exact('value') }}) as total,
                min(value) as min_value,
                max(value) as max_value,
                min(known_at) as first_at,
                max(known_at) as last_at,
                list_sort(list(
                    (moment * {{ 2 ** 26 }} + {{ longest_delay }} - least(delay, {{ longest_delay }}))::hugeint * {{ 2 ** 64 }}
                    + (round(value * 1e6)::bigint + {{ zero }})
                )) as packed
            from {{ readings }}
            group by series, day
        ),

        unpacked as (
            select
                *,
                [((one & {{ 2 * zero - 1 }})::bigint - {{ zero }})::double for one in packed] as amounts
            from listed
        ),

        changed as (
            select
                *,
                list_filter(
                    list_transform(amounts, lambda amount, i: amount - amounts[i - 1]),
                    lambda change: change <> 0
                ) as changes
            from unpacked
        ),

        directed as (
            select *, [sign(change)::double for change in changes] as directions from changed
        )

        select
            series,
            day,
            readings,
            total,
            min_value,
            max_value,
            first_at,
            last_at,
            {%- for extreme in ['min', 'max'] %}
            first_at + to_microseconds((
                (packed[list_position(amounts, round({{ extreme }}_value * 1e6))] >> 90) - (packed[1] >> 90)
            )::bigint) as {{ extreme }}_at,
            {%- endfor %}
            {{ wardcast.exact('amounts[1] / 1e6') }} as first_amount,
            {{ wardcast.exact('amounts[-1] / 1e6') }} as last_amount,
            directions[1]::tinyint as first_direction,
            directions[-1]::tinyint as last_direction,
            {{ wardcast.exact('list_dot_product(changes, directions) / 1e6') }} as total_change,
            ((len(directions) + coalesce(list_sum(directions), 0)) / 2)::integer as increases,
            len(directions) - increases as decreases,
            -- Neighbours multiply to 1 where the direction holds, and to -1 where it turns.
            (greatest(len(directions) - 1 - list_dot_product(directions[2:], directions[:-2]), 0) / 2)::integer
                as turns
        from directed
    )
{%- endmacro %}
