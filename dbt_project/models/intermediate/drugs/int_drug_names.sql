-- One row per drug name in the orders and ingredient found in it, which is null if none is.
with names as (
    select
        drug as text,
        count(*) as order_count
    from {{ ref('stg_medications') }}
    where set_aside is null
    group by drug
),

spellings as (  -- noqa: ST03
    select
        name as term,
        lower(ingredient) as ingredient
    from {{ source('dictionaries', 'drug_names') }}
    union all
    select
        ingredient as term,
        lower(ingredient) as ingredient
    from {{ source('dictionaries', 'drugs') }}
),

named as (
    select matches.* from {{ whole_word_matches('names', 'spellings') }} as matches
),

parts as (
    select distinct
        matches.text,
        matches.ingredient
    from named as matches
    inner join {{ source('dictionaries', 'drugs') }} as drugs
        on matches.ingredient = lower(drugs.ingredient)
    -- A known diluent or salt must not hide an unknown drug before it.
    where drugs.drug_class is distinct from 'other' or matches.place = 1
),

combined as (
    select
        firsts.text,
        firsts.ingredient as first_part,
        seconds.ingredient as second_part,
        lower(combinations.ingredient) as ingredient
    from parts as firsts
    inner join {{ source('dictionaries', 'drug_combinations') }} as combinations
        on firsts.ingredient = lower(combinations.first_part)
    -- A brand name beside one of its parts, "Zosyn (piperacillin)", is the combination too.
    inner join parts as seconds
        on
            firsts.text = seconds.text
            and seconds.ingredient in (
                lower(combinations.second_part), lower(combinations.ingredient)
            )
),

ingredients as (
    select distinct
        parts.text,
        coalesce(combined.ingredient, parts.ingredient) as ingredient
    from parts
    left join combined
        on
            parts.text = combined.text
            and parts.ingredient in (combined.first_part, combined.second_part)
),

form_words as (  -- noqa: ST03
    select
        route as term,
        kind,
        in_drug_names
    from {{ source('dictionaries', 'routes') }}
    where in_drug_names is not null
),

forms as (
    select
        matches.text,
        {{ route_kind("case when matches.in_drug_names = 'always' then matches.kind end") }}
            as stated_route_kind,
        {{ route_kind('matches.kind') }} as implied_route_kind,
        bool_or(matches.kind <> 'local') as names_systemic_route
    from {{ whole_word_matches('names', 'form_words') }} as matches
    group by matches.text
),

order_words as (  -- noqa: ST03
    select
        word as term,
        kind
    from {{ source('dictionaries', 'order_words') }}
),

-- Pharmacy systems list a drug's blood level among the orders: "Vancomycin trough". The same words
-- stand in remarks on real orders: "Vancomycin 1 g, check trough".
wordings as (
    select
        matches.text,
        bool_or(matches.kind = 'assay') as mentions_assay,
        bool_or(matches.kind = 'assay' and (matches.place = 1 or matches.place = named.end_place))
            as is_named_as_assay,
        bool_or(matches.kind = 'dose') as has_dose
    from {{ whole_word_matches('names', 'order_words') }} as matches
    inner join named on matches.text = named.text
    -- The G of penicillin G is no gram.
    where not (matches.place > named.place and matches.end_place <= named.end_place)
    group by matches.text
)

select
    names.text as drug,
    ingredients.ingredient,
    forms.stated_route_kind,
    forms.implied_route_kind,
    coalesce(forms.names_systemic_route, false) as names_systemic_route,
    case
        when not coalesce(wordings.mentions_assay, false) then 'order'
        when wordings.is_named_as_assay and not wordings.has_dose then 'assay'
        when not wordings.is_named_as_assay and (wordings.has_dose or forms.names_systemic_route)
            then 'order'
        else 'unclear'
    end as meaning,
    names.order_count
from names
left join ingredients on names.text = ingredients.text
left join forms on names.text = forms.text
left join wordings on names.text = wordings.text
