sources:
  - name: dictionaries
    schema: dictionaries
    description: The package's CSV files, with the rows of the site's own put in their place by key.
    tables:
      - name: concepts
        description: One row per measurement that wardcast knows.
        config: {meta: {key: [concept]}}
        columns:
          - {name: concept, data_type: string, config: {meta: {required: true}}}
          - {name: label, data_type: string}
          - {name: kind, data_type: string}
          - {name: unit, data_type: string}
          - {name: minimum, data_type: double, config: {meta: {required: true}}}
          - {name: maximum, data_type: double, config: {meta: {required: true}}}
          - {name: carry_hours, data_type: double, config: {meta: {required: true}}}
          - {name: may_be_fraction, data_type: boolean}
      - name: concept_units
        description: Other accepted units. The concept's value is (value + shift) × factor.
        config: {meta: {key: [concept, unit]}}
        columns:
          - {name: concept, data_type: string, config: {meta: {required: true}}}
          - {name: unit, data_type: string, config: {meta: {required: true}}}
          - {name: factor, data_type: double, config: {meta: {required: true}}}
          - {name: shift, data_type: double}
