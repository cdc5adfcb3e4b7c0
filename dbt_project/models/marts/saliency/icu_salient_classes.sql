-- One row per network, placement of the 8 h and class.
select
    network,
    placement,
    salient_class,
    {{ salient_conditions('salient_class') }} as salient_conditions,
    infected_windows,
    other_windows,
    infected_windows / nullif(sum(infected_windows) over histogram, 0) as infected_share,
    other_windows / nullif(sum(other_windows) over histogram, 0) as other_share
from {{ ref('icu_salient_class_counts') }}
where reason is null
window histogram as (partition by network, placement)
