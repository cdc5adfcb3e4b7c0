sources:
  - name: dictionaries
    schema: dictionaries
    tables:
      - name: mimic_items
        description: The concept of each MIMIC item. Without a unit, a result's own is used.
        config:
          meta:
            key: [itemid]
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: concept, data_type: string, config: {meta: {required: true}}}
          - {name: unit, data_type: string}
      - name: mimic_devices
        description: The charted values that show a device, and for how long. An empty value is any.
        config:
          meta:
            key: [itemid, value]
        columns:
          - {name: itemid, data_type: integer, config: {meta: {required: true}}}
          - {name: value, data_type: string}
          - {name: device, data_type: string, config: {meta: {required: true}}}
          - {name: carry_hours, data_type: double}
      - name: mimic_specimens
        description: The contract's word for a MIMIC specimen type, where the two differ.
        config:
          meta:
            key: [name]
        columns:
          - {name: name, data_type: string, config: {meta: {required: true}}}
          - {name: specimen, data_type: string, config: {meta: {required: true}}}
      - name: mimic_tests
        description: The kind of test whose name holds a phrase. The lowest priority wins.
        config:
          meta:
            key: [phrase]
        columns:
          - {name: phrase, data_type: string, config: {meta: {required: true}}}
          - {name: test, data_type: string}
          - {name: priority, data_type: integer, config: {meta: {required: true}}}
