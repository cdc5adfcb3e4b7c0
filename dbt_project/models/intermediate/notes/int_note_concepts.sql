-- One row per SNOMED CT concept of the dictionary and concept that counts as it: itself, and its
-- descendants in the dictionary or the site's release.
{% set links %}
    select snomed_id, parent_id from {{ source('dictionaries', 'note_concepts') }}
    union
    select snomed_id, parent_id from {{ source('snomed', 'snomed_release') }}
    where parent_id is not null
{% endset %}

{% set ancestors %}
    select snomed_id from {{ source('dictionaries', 'note_concepts') }}
    union
    select snomed_id from {{ source('dictionaries', 'note_features') }}
    where snomed_id is not null
{% endset %}

select
    ancestor_id,
    snomed_id
from {{ lineage(ancestors, links) }}
