sources:
  - name: dictionaries
    schema: dictionaries
    tables:
      - name: features
        description: >
          The words for each feature in features.catalog. A name with {concept} in it stands for
          every concept, and may then use {label}, {unit} and {carry_hours}.
        config: {meta: {key: [feature]}}
        columns:
          - {name: feature, data_type: string, config: {meta: {required: true}}}
          - {name: label, data_type: string, config: {meta: {required: true}}}
          - {name: meaning, data_type: string}
          - {name: unit, data_type: string}
          - {name: time_window, data_type: string}

models:
  - name: catalog
    description: One row per feature set and feature, as the models and the feature store name it.
    data_tests:
      - unique_key: {arguments: {columns: [feature_set, feature]}}
    columns:
      - name: feature_set
        description: latest (a reading as of any time), covariates (ICU), static, aligned or synopsis.
      - {name: feature, description: "The feature's name; CONCEPT__COLUMN for aligned and synopsis."}
      - {name: task, description: The task whose models read it; null for the latest readings.}
      - {name: table_name, description: The table in the features schema that holds it.}
      - {name: concept, description: "The concept that it summarises, if any."}
      - {name: label, description: "A short clinical phrase, as shown among a score's reasons."}
      - {name: meaning, description: What the value is.}
      - {name: unit, description: The value's unit.}
      - {name: time_window, description: "The time that it covers, seen from the scoring time."}
      - name: completeness
        description: >
          The share of its task's scoring rows in which it has a value. For a latest reading, the
          share of patient-days by which the admission has had one.

  - name: stays
    description: >
      One row per task and stay, scored or not. It tells the feature store who is in hospital,
      and for how long a scored row stands.
    data_tests:
      - unique_key: {arguments: {columns: [task, stay_id]}}
    columns:
      - {name: started_at, description: Admission or ICU entry.}
      - {name: scoring_step_hours, description: The time between the stay's scores.}
      - {name: outcome_ended_at, description: When the patient left or died; null while they stay.}
