-- One row per mention of a condition in a note.
select
    mentions.note_id,
    mentions.patient_id,
    notes.known_at,
    mentions.mention_number,
    mentions.snomed_id,
    mentions.assertion
from {{ ref('int_note_assertions') }} as mentions
inner join {{ ref('stg_notes') }} as notes
    on mentions.patient_id = notes.patient_id and mentions.note_id = notes.note_id
where notes.set_aside is null and mentions.snomed_id is not null
