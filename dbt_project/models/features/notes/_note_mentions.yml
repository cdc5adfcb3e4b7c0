models:
  - name: note_mentions
    description: One row per mention of a condition in a note, as a SNOMED CT concept and an assertion.
    data_tests:
      - unique_key: {arguments: {columns: [patient_id, note_id, mention_number]}}
    columns:
      - &note_id {name: note_id, description: The note's identifier in the input.}
      - &known_at {name: known_at, description: When the note could first be read.}
      - &mention_number
        name: mention_number
        description: The mention's rank, from 1, among the note's mentions of conditions and drugs.
      - {name: snomed_id, description: The SNOMED CT concept that the words stand for.}
      - name: assertion
        description: What the note says of the condition (present, historical, negated, possible or family).

  - name: note_drug_mentions
    description: One row per mention in a note of an antimicrobial, an acid suppressant or a group of them.
    data_tests:
      - unique_key: {arguments: {columns: [patient_id, note_id, mention_number]}}
    columns:
      - *note_id
      - *known_at
      - *mention_number
      - {name: ingredient, description: The ingredient in the drug dictionary. Empty for a group.}
      - {name: drug_group, description: "The group, where the note names no single drug."}
      - name: assertion
        description: What the note says of the drug (present, historical, negated, possible, family or allergy).
