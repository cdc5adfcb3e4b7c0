sources:
  - name: dictionaries
    schema: dictionaries
    tables:
      - name: admission_groups
        description: >
          Puts a hospital's own words for ethnicity, admission type, admission location and
          insurance in a group. A phrase matches at the start of a word, and a closing $ makes it
          a whole word. The match of lowest priority decides; an empty group means none.
        config: {meta: {key: [field, phrase]}}
        columns:
          - {name: field, data_type: string, config: {meta: {required: true}}}
          - {name: phrase, data_type: string, config: {meta: {required: true}}}
          - {name: group_name, data_type: string}
          - {name: priority, data_type: double, config: {meta: {required: true}}}
