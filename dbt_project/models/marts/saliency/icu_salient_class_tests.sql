-- One row per network and placement of the 8 h, or one with the reason why a day has no network.
select
    network,
    placement,
    cast(sum(infected_windows) as bigint) as infected_windows,
    cast(sum(other_windows) as bigint) as other_windows,
    ks_p_value,
    permutation_p_value,
    reason
from {{ ref('icu_salient_class_counts') }}
group by network, placement, ks_p_value, permutation_p_value, reason
