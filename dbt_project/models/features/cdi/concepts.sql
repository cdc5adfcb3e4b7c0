-- One row per concept: the dictionary's measurements, and the daily flags.
select
    concept,
    coalesce(label, concept) as label,
    coalesce(kind, 'lab') as kind,
    unit,
    carry_hours
from {{ source('dictionaries', 'concepts') }}
{% for flag, label in (drug_flags() | dictsort) + (microbiology_flags() | dictsort) %}
    union all
    select
        '{{ flag }}' as concept,
        '{{ label }}' as label,
        'flag' as kind,
        'yes or no' as unit,
        null as carry_hours
{% endfor %}
