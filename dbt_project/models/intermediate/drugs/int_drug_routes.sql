-- One row per route in the orders or on the prophylaxis list. `route_kind` is null if unknown.
with written as (
    select route as text
    from {{ ref('stg_medications') }}
    where set_aside is null and route is not null
    union
    select route as text
    from {{ source('dictionaries', 'prophylaxis') }}
),

route_words as (  -- noqa: ST03
    select
        route as term,
        kind
    from {{ source('dictionaries', 'routes') }}
)

select
    written.text as route,
    {{ route_kind('matches.kind') }} as route_kind
from written
left join {{ whole_word_matches('written', 'route_words') }} as matches
    on written.text = matches.text
group by written.text
