-- One row per SNOMED CT concept of the dictionary and concept that counts as it: itself, and its
-- descendants in the dictionary or the site's release.
with recursive links as (
    select
        snomed_id,
        parent_id
    from {{ source('dictionaries', 'note_concepts') }}
    union
    select
        snomed_id,
        parent_id
    from {{ source('snomed', 'snomed_release') }}
    where parent_id is not null
),

listed as (
    select snomed_id from {{ source('dictionaries', 'note_concepts') }}
    union
    select snomed_id from {{ source('dictionaries', 'note_features') }}
    where snomed_id is not null
),

lineage (ancestor_id, snomed_id) as (
    select
        snomed_id as ancestor_id,
        snomed_id
    from listed
    union
    select
        lineage.ancestor_id,
        links.snomed_id
    from lineage
    inner join links on lineage.snomed_id = links.parent_id
)

select
    ancestor_id,
    snomed_id
from lineage
