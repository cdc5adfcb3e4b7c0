sources:
  - name: challenge2019
    schema: raw
    description: The PhysioNet/Computing in Cardiology Challenge 2019 (Reyna et al., 2020).
    tables:
      - name: challenge_records
        description: One row per patient and hour, from all .psv files.
        config: {meta: {required: true, joiner: challenge}}
        columns:
          - {name: patient_id, data_type: string, config: {meta: {required: true}}}
          - {name: iculos, data_type: double, config: {meta: {required: true}}}
          - {name: sepsislabel, data_type: double, config: {meta: {required: true}}}
          - {name: hr, data_type: double}
          - {name: o2sat, data_type: double}
          - {name: temp, data_type: double}
          - {name: sbp, data_type: double}
          - {name: map, data_type: double}
          - {name: dbp, data_type: double}
          - {name: resp, data_type: double}
          - {name: etco2, data_type: double}
          - {name: baseexcess, data_type: double}
          - {name: hco3, data_type: double}
          - {name: fio2, data_type: double}
          - {name: ph, data_type: double}
          - {name: paco2, data_type: double}
          - {name: sao2, data_type: double}
          - {name: ast, data_type: double}
          - {name: bun, data_type: double}
          - {name: alkalinephos, data_type: double}
          - {name: calcium, data_type: double}
          - {name: chloride, data_type: double}
          - {name: creatinine, data_type: double}
          - {name: bilirubin_direct, data_type: double}
          - {name: glucose, data_type: double}
          - {name: lactate, data_type: double}
          - {name: magnesium, data_type: double}
          - {name: phosphate, data_type: double}
          - {name: potassium, data_type: double}
          - {name: bilirubin_total, data_type: double}
          - {name: troponini, data_type: double}
          - {name: hct, data_type: double}
          - {name: hgb, data_type: double}
          - {name: ptt, data_type: double}
          - {name: wbc, data_type: double}
          - {name: fibrinogen, data_type: double}
          - {name: platelets, data_type: double}
          - {name: age, data_type: double}
          - {name: gender, data_type: double}
          - {name: unit1, data_type: double}
          - {name: unit2, data_type: double}
          - {name: hospadmtime, data_type: double}

  - name: dictionaries
    schema: dictionaries
    tables:
      - name: challenge2019_columns
        description: The concept in each measurement column of the challenge's files.
        config: {meta: {key: [source_column]}}
        columns:
          - {name: source_column, data_type: string, config: {meta: {required: true}}}
          - {name: concept, data_type: string, config: {meta: {required: true}}}
