{# Windows, because Spark interprets functions on lists item by item. #}
{% macro spark__summarise_days(readings) -%}
    (
        with changed as (
            select
                *,
                {{ wardcast.exact('value') }} as amount,
                row_number() over in_order as place,
                nullif({{ wardcast.exact('value') }} - lag({{ wardcast.exact('value') }}) over in_order, 0) as change
            from {{ readings }}
            window in_order as (partition by series, day order by moment, delay desc, value)
        ),

        directed as (
            select
                *,
                last_value(sign(change)) ignore nulls over (
                    partition by series, day order by place rows between unbounded preceding and 1 preceding
                ) as earlier_direction
            from changed
        )

        select
            series,
            day,
            count(*) as readings,
            sum(amount) as total,
            min(value) as min_value,
            max(value) as max_value,
            min(known_at) as first_at,
            max(known_at) as last_at,
            min_by(known_at, struct(amount, place)) as min_at,
            max_by(known_at, struct(amount, -place)) as max_at,
            min_by(amount, place) as first_amount,
            max_by(amount, place) as last_amount,
            min_by(sign(change), place) filter (where change is not null) as first_direction,
            max_by(sign(change), place) filter (where change is not null) as last_direction,
            coalesce(sum(abs(change)), 0) as total_change,
            count_if(change > 0) as increases,
            count_if(change < 0) as decreases,
            count_if(sign(change) <> earlier_direction) as turns
        from directed
        group by series, day
    )
{%- endmacro %}
