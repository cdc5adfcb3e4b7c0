sources:
  - name: dictionaries
    schema: dictionaries
    tables:
      - name: note_terms
        description: >
          One row per wording of a condition or of a group of drugs. A term that stands for
          neither hides the shorter terms within it.
        config: {meta: {key: [term]}}
        columns:
          - {name: term, data_type: string, config: {meta: {required: true}}}
          - {name: snomed_id, data_type: string}
          - {name: drug_group, data_type: string}
      - name: note_concepts
        description: One row per SNOMED CT concept, with its name and the concept that it counts as.
        config: {meta: {key: [snomed_id]}}
        columns:
          - {name: snomed_id, data_type: string, config: {meta: {required: true}}}
          - {name: name, data_type: string}
          - {name: parent_id, data_type: string}
      - name: note_cues
        description: One row per phrase that changes, or ends a change to, the assertion of terms near it.
        config: {meta: {key: [cue, side]}}
        columns:
          - {name: cue, data_type: string, config: {meta: {required: true}}}
          - {name: side, data_type: string, config: {meta: {required: true}}}
          - {name: kind, data_type: string, config: {meta: {required: true}}}
          - {name: reach, data_type: integer}
          - {name: passes_lists, data_type: boolean}
          - {name: must_close, data_type: boolean}
      - name: note_sections
        description: One row per section header.
        config: {meta: {key: [header]}}
        columns:
          - {name: header, data_type: string, config: {meta: {required: true}}}
          - {name: section, data_type: string, config: {meta: {required: true}}}
      - name: note_features
        description: One row per history flag, for a concept with its descendants or a group of drugs.
        config: {meta: {key: [feature]}}
        columns:
          - {name: feature, data_type: string, config: {meta: {required: true}}}
          - {name: label, data_type: string}
          - {name: snomed_id, data_type: string}
          - {name: drug_group, data_type: string}
          - {name: later_admissions_only, data_type: boolean}

  - name: snomed
    schema: raw
    description: The site's own SNOMED CT release in RF2, if the setting snomed_path names one.
    tables:
      - name: snomed_release
        description: One row per active synonym, and per active is-a link, of an active concept.
        config: {meta: {load: true, reader: snomed, path_setting: snomed_path}}
        columns:
          - {name: snomed_id, data_type: string}
          - {name: term, data_type: string}
          - {name: parent_id, data_type: string}
