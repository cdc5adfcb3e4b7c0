-- One row per order and ingredient, for antimicrobials and acid suppressants.
-- The flags for a kind of drug hold whatever the route: combine them with `is_systemic`.
{% do check_drug_dictionaries() %}

with orders as (
    select
        orders.*,
        names.ingredient,
        drugs.drug_class,
        coalesce(drugs.is_antimicrobial or drugs.is_antibiotic, false) as is_antimicrobial,
        {% for flag in [
            'is_antibiotic', 'is_high_risk', 'is_proton_pump_inhibitor', 'is_h2_antagonist',
            'stays_in_gut', 'treats_cdi_in_gut',
        ] %}
            coalesce(drugs.{{ flag }}, false) as {{ flag }},
        {% endfor %}
        names.meaning,
        names.names_systemic_route or routes.route_kind <> 'local' as has_systemic_route,
        case
            when names.meaning = 'assay' then 'none'
            when
                names.meaning = 'unclear'
                and coalesce(orders.route, names.implied_route_kind) is null
                then 'none'
            -- A line lock is ordered as intravenous, so the name has the last word.
            when names.stated_route_kind is not null then names.stated_route_kind
            when orders.route is not null then coalesce(routes.route_kind, 'unknown')
            else coalesce(names.implied_route_kind, drugs.usual_route, 'parenteral')
        end as route_kind
    from {{ ref('stg_medications') }} as orders
    inner join {{ ref('int_drug_names') }} as names on orders.drug = names.drug
    inner join {{ source('dictionaries', 'drugs') }} as drugs
        on names.ingredient = lower(drugs.ingredient)
    left join {{ ref('int_drug_routes') }} as routes on orders.route = routes.route
    where orders.set_aside is null
),

-- An order that nobody closed does not follow the patient into the next admission.
admission_ends as (
    select
        orders.patient_id,
        orders.started_at,
        min(admissions.ended_at) as ended_at
    from orders
    inner join {{ ref('int_admissions') }} as admissions
        on orders.patient_id = admissions.patient_id and orders.started_at <= admissions.ended_at
    group by orders.patient_id, orders.started_at
),

prophylaxis as (
    select
        lower(listed.ingredient) as ingredient,
        case when lower(listed.route) = 'any' then 'any' else routes.route_kind end as route_kind,
        bool_and(coalesce(listed.is_prophylaxis, true)) as is_listed
    from {{ source('dictionaries', 'prophylaxis') }} as listed
    inner join {{ ref('int_drug_routes') }} as routes on listed.route = routes.route
    group by all
)

select
    orders.patient_id,
    orders.drug,
    orders.route,
    orders.route_kind,
    orders.ingredient,
    orders.drug_class,
    orders.started_at,
    orders.started_at_is_date,
    orders.known_at,
    least(orders.stopped_at, admission_ends.ended_at) as stopped_at,
    orders.route_kind = 'parenteral' or (orders.route_kind = 'enteral' and not orders.stays_in_gut)
        as is_systemic,
    orders.is_antimicrobial,
    orders.is_antibiotic,
    orders.is_high_risk,
    orders.is_proton_pump_inhibitor,
    orders.is_h2_antagonist,
    -- A site's "false" overrules the default list, however either spells the route.
    coalesce(least(prophylaxis.is_listed, any_route.is_listed), false) as is_prophylaxis,
    is_systemic and orders.is_antimicrobial and not is_prophylaxis as is_treatment,
    orders.treats_cdi_in_gut and orders.route_kind = 'enteral' as is_cdi_treatment,
    case
        when orders.meaning = 'unclear' and is_systemic
            then 'order or blood level, taken as an order'
        when orders.meaning = 'unclear' then 'order or blood level, taken as not systemic'
        when orders.route_kind = 'local' and orders.has_systemic_route
            then 'local and systemic route, taken as local'
    end as doubt
from orders
left join admission_ends
    on
        orders.patient_id = admission_ends.patient_id
        and orders.started_at = admission_ends.started_at
left join prophylaxis
    on orders.ingredient = prophylaxis.ingredient and orders.route_kind = prophylaxis.route_kind
left join prophylaxis as any_route
    on orders.ingredient = any_route.ingredient and any_route.route_kind = 'any'
where orders.is_antimicrobial or orders.is_proton_pump_inhibitor or orders.is_h2_antagonist
