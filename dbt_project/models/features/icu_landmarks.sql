-- The landmark super-dataset: one row per ICU stay and landmark at which it is at risk.
select *
from {{ ref('icu_scoring_rows') }}
where outcome_in_cohort
